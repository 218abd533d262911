// One round of `relax`: each listed tile settles in workgroup memory, and lists for the next round the
// tiles in which it could now lower a value. With FLOORS it finds levels, and else lengths.
// Tiles read their neighbours' values while those fall. Any such value is that of some path, and a
// tile that has missed a fall is listed by the one that made it.
#include "shared/neighbours.wgsl"

#if VOLUME
const TILE = vec3u(8u, 8u, 16u);
const HALO = vec3u(1u, 1u, 1u);
#else
const TILE = vec3u(1u, 32u, 32u);
const HALO = vec3u(0u, 1u, 1u);
#endif
const PADDED = TILE + 2u * HALO;
const PADDED_CELLS = PADDED[0] * PADDED[1] * PADDED[2];
const CELLS_PER_LANE = 4u;
// A tile that has not settled by then lists itself.
const MOST_TURNS = 96u;
// With no more tiles listed than this the GPU is mostly idle, and a thin front may run ahead in a ray.
const FEW_TILES = 1024u;
const THIN_FRONT = 2u;
const MOST_RAY_STRETCHES = 32u;

struct Round {
  tiles: vec3u,
  // In round 0, every tile is listed.
  number: u32,
  groups: u32,
  limit: u32,
}
var<uniform> thisRound: Round;
var<storage> links: array<u32>;
#if FLOORS
var<storage> floors: array<u32>;
#endif
var<storage, read_write> values: array<atomic<u32>>;
// The lengths of three lists that take turns, and whether anything has changed. Then for each tile:
// the last round that it was listed for, and a place in each of two lists.
var<storage, read_write> work: array<atomic<u32>>;

var<workgroup> near: array<atomic<u32>, PADDED_CELLS>;
var<workgroup> ownLinks: array<u32, CELLS_PER_LANE * GROUP_SIZE>;
#if FLOORS
var<workgroup> ownFloors: array<u32, CELLS_PER_LANE * GROUP_SIZE>;
#endif
var<workgroup> listed: u32;
// The last turn in which a cell fell, and a copy of it that all lanes can load as one value.
var<workgroup> lastChange: atomic<u32>;
var<workgroup> lastChangeSeen: u32;
var<workgroup> wakes: atomic<u32>;
// How many cells of the halo could fall, and the last of them.
var<workgroup> frontSize: atomic<u32>;
var<workgroup> frontPlace: atomic<u32>;
// The direction of a ray, or NONE, and the value that it starts with.
var<workgroup> ray: vec2u;
var<workgroup> rayEnd: atomic<u32>;
var<workgroup> rayLength: u32;

// A lane's cells lie in a line, so a value crosses all four in one turn. Lanes keep to different banks.
fn placeOf(lane: u32, own: u32) -> vec3u {
#if VOLUME
  return HALO + vec3u(4u * (lane / 16u % 2u) + own, lane / 32u, lane % 16u);
#else
  return HALO + vec3u(0u, 4u * (lane / 32u) + own, lane % 32u);
#endif
}

fn floorAt(cell: u32) -> u32 {
#if FLOORS
  return floors[cell];
#else
  return 0u;
#endif
}

fn offered(place: u32, link: u32, least: u32) -> u32 {
  var offer = NONE;
#repeat at DIRECTION_COUNT
  if (link & (1u << (FIRST_DIRECTION + at))) != 0u {
    let value = atomicLoad(&near[place + offsetIn(PADDED, FIRST_DIRECTION + at)]);
    offer = min(offer, select(weighed(value, FIRST_DIRECTION + at), value, FLOORS));
  }
#endrepeat
  return select(max(offer, least), NONE, offer > thisRound.limit);
}

// Gives a bit for each of the lane's cells that can still fall.
fn loadTile(corner: vec3u, lane: u32) -> u32 {
  for (var place = lane; place < PADDED_CELLS; place += GROUP_SIZE) {
    let position = corner + positionIn(PADDED, place);
    var value = NONE;
    if all(position < space.size) {
      value = atomicLoad(&values[indexIn(space.size, position)]);
    }
    atomicStore(&near[place], value);
  }
  var open = 0u;
  for (var own = 0u; own < CELLS_PER_LANE; own++) {
    let position = corner + placeOf(lane, own);
    if all(position < space.size) {
      let cell = indexIn(space.size, position);
      ownLinks[own * GROUP_SIZE + lane] = links[cell];
#if FLOORS
      ownFloors[own * GROUP_SIZE + lane] = floors[cell];
#endif
      open |= u32((links[cell] & DIRECTIONS) != 0u) << own;
    }
  }
  return open;
}

// `state` has a bit for each cell that can still fall, and above those one for each that has fallen.
fn takeTurn(lane: u32, turn: u32, before: u32) -> u32 {
  var state = before;
  for (var order = 0u; order < CELLS_PER_LANE; order++) {
    let own = order ^ (3u * (turn % 2u));
    if (state & (1u << own)) == 0u {
      continue;
    }
    let place = indexIn(PADDED, placeOf(lane, own));
    let value = atomicLoad(&near[place]);
#if FLOORS
    let least = ownFloors[own * GROUP_SIZE + lane];
#else
    let least = 0u;
#endif
    if value <= least {
      state ^= 1u << own;
      continue;
    }
    let offer = offered(place, ownLinks[own * GROUP_SIZE + lane], least);
    if offer < value {
      atomicStore(&near[place], offer);
      state |= 16u << own;
      atomicStore(&lastChange, turn);
    }
  }
  return state;
}

// Notes the directions of the tiles in whose part of the halo a value could fall.
fn lookAtHalo(corner: vec3u, lane: u32) {
  for (var place = lane; place < PADDED_CELLS; place += GROUP_SIZE) {
    let within = positionIn(PADDED, place);
    let side = vec3u(within >= HALO) + vec3u(within >= HALO + TILE);
    let direction = indexIn(vec3u(3u), side);
    let value = atomicLoad(&near[place]);
    if direction == 13u || value == 0u || any(corner + within >= space.size) {
      continue;
    }
    let cell = indexIn(space.size, corner + within);
    let least = floorAt(cell);
    if value > least && offered(place, links[cell] & ~leaving(PADDED, within), least) < value {
      atomicOr(&wakes, 1u << direction);
      atomicAdd(&frontSize, 1u);
      atomicMax(&frontPlace, place);
    }
  }
}

fn listTile(tile: u32) {
  let next = thisRound.number + 1u;
  if atomicLoad(&work[4u + 3u * tile]) < next && atomicMax(&work[4u + 3u * tile], next) < next {
    atomicStore(&work[5u + 3u * atomicAdd(&work[next % 3u], 1u) + next % 2u], tile);
  }
}

// Goes on in the direction in which the front's last cell gets its least offer.
fn aimRay(corner: vec3u) -> vec2u {
  let place = atomicLoad(&frontPlace);
  let within = positionIn(PADDED, place);
  var best = vec2u(NONE, NONE);
  if atomicLoad(&frontSize) - 1u >= THIN_FRONT {
    return best;
  }
  let cell = indexIn(space.size, corner + within);
  for (var left = links[cell] & DIRECTIONS & ~leaving(PADDED, within); left != 0u; left &= left - 1u) {
    let direction = firstTrailingBit(left);
    let offer = max(weighed(atomicLoad(&near[place + offsetIn(PADDED, direction)]), direction), floorAt(cell));
    best = select(best, vec2u(26u - direction, offer), offer < best.y);
  }
  return best;
}

// A front that is a cell wide would cross one tile a round. So the lanes follow it in a straight line,
// a cell each, for as long as each cell links to the one before and falls to the ray's value.
fn shootRay(start: vec3u, aim: vec2u, lane: u32) {
  let step = positionIn(vec3u(3u), aim.x) - 1u;
  let weight = weighed(0u, aim.x);
  let furthest = (thisRound.limit - min(aim.y, thisRound.limit)) / max(weight, 1u);
  for (var first = 0u; first < MOST_RAY_STRETCHES * GROUP_SIZE; first += GROUP_SIZE) {
    let along = first + lane;
    let position = start + along * step;
    let cell = indexIn(space.size, position);
    let offer = aim.y + along * weight;
    var falls = all(position < space.size) && (weight == 0u || along <= furthest);
    if falls {
      let isLinked = ((links[cell] >> (26u - aim.x)) & 1u) != 0u;
      falls = isLinked && floorAt(cell) <= offer && offer < atomicLoad(&values[cell]);
    }
    if !falls {
      atomicMin(&rayEnd, along);
    }
    workgroupBarrier();
    if lane == 0u {
      rayLength = atomicLoad(&rayEnd);
    }
    let length = workgroupUniformLoad(&rayLength);
    if along < length {
      atomicMin(&values[cell], offer);
      listBeside(position);
    }
    if length != NONE {
      return;
    }
  }
}

// Lists each tile that has this cell inside or in its halo.
fn listBeside(position: vec3u) {
  let first = (max(position, HALO) - HALO) / TILE;
  let last = min((position + HALO) / TILE, thisRound.tiles - 1u);
  for (var corner = 0u; corner < 8u; corner++) {
    let isLast = (vec3u(corner) & vec3u(4u, 2u, 1u)) != vec3u();
    if !any(isLast & (first == last)) {
      listTile(indexIn(thisRound.tiles, select(first, last, isLast)));
    }
  }
}

fn settleTile(tile: u32, lane: u32, shoots: bool) {
  // The corner of the halo, which wraps below 0 and so fails the tests against the size.
  let corner = positionIn(thisRound.tiles, tile) * TILE - HALO;
  var state = loadTile(corner, lane);
  if lane == 0u {
    atomicStore(&lastChange, 0u);
    atomicStore(&wakes, 0u);
    atomicStore(&frontSize, 0u);
    atomicStore(&frontPlace, 0u);
    atomicStore(&rayEnd, NONE);
  }
  workgroupBarrier();
  var turn = 1u;
  for (; turn <= MOST_TURNS; turn++) {
    state = takeTurn(lane, turn, state);
    workgroupBarrier();
    if lane == 0u {
      lastChangeSeen = atomicLoad(&lastChange);
    }
    if workgroupUniformLoad(&lastChangeSeen) < turn {
      break;
    }
  }
  if turn == 1u {
    return;
  }
  for (var own = 0u; own < CELLS_PER_LANE; own++) {
    if (state & (16u << own)) != 0u {
      let value = atomicLoad(&near[indexIn(PADDED, placeOf(lane, own))]);
      atomicMin(&values[indexIn(space.size, corner + placeOf(lane, own))], value);
    }
  }
  lookAtHalo(corner, lane);
  workgroupBarrier();
  if lane < 27u && (((atomicLoad(&wakes) >> lane) & 1u) != 0u || (lane == 13u && turn > MOST_TURNS)) {
    listTile(tile + offsetIn(thisRound.tiles, lane));
  }
  if lane == 0u && atomicLoad(&work[3]) == 0u {
    atomicStore(&work[3], 1u);
  }
  if shoots {
    if lane == 0u {
      ray = aimRay(corner);
    }
    let aim = workgroupUniformLoad(&ray);
    if aim.x != NONE {
      shootRay(corner + positionIn(PADDED, atomicLoad(&frontPlace)), aim, lane);
    }
  }
  workgroupBarrier();
}

@compute @workgroup_size(GROUP_SIZE)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let number = thisRound.number;
  if lane == 0u {
    let every = thisRound.tiles[0] * thisRound.tiles[1] * thisRound.tiles[2];
    listed = select(atomicLoad(&work[number % 3u]), every, number == 0u);
    if group.x == 0u {
      atomicStore(&work[(number + 2u) % 3u], 0u);
    }
  }
  let count = workgroupUniformLoad(&listed);
  for (var entry = group.x; entry < count; entry += thisRound.groups) {
    settleTile(select(atomicLoad(&work[5u + 3u * entry + number % 2u]), entry, number == 0u), lane, count <= FEW_TILES);
  }
}
