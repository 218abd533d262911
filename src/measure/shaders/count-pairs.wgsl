// The countings of `tally.ts`: OVERLAPS, CONTACTS, SHAPES or RIMS. One workgroup per tile.
// A window's cells are named by their corner: three bits that say how far back in z, y and x.
#include "shared/box.wgsl"
#include "shared/pair-table.wgsl"
#include "../../gpu/shaders/shared/bits.wgsl"

struct Counting {
  size: vec3u,
  adjacency: u32,
}
var<uniform> counting: Counting;
var<storage> second: array<u32>;
var<storage> weights: array<vec2u>;

fn secondAt(position: vec3u) -> u32 {
  let place = placeOf(position);
  return select(second[select(place, 0u, place == NONE)], box.secondBlank, place == NONE);
}

fn stepOf(corner: u32) -> vec3u {
  return (vec3u(corner) >> vec3u(2u, 1u, 0u)) & vec3u(1u);
}

// The keys of a window's row: corners 0, 1, 4 and 5 of its own, and 2, 3, 6 and 7 of the next.
fn rowOf(position: vec3u) -> vec4u {
  let near = vec2u(firstAt(position), firstAt(position - stepOf(1u)));
  if box.isVolume == 0u {
    return near.xyxy;
  }
  return vec4u(near, firstAt(position - stepOf(4u)), firstAt(position - stepOf(5u)));
}

struct Window {
  own: vec4u,
  above: vec4u,
}

fn keyIn(window: Window, corner: u32) -> u32 {
  let row = select(window.own, window.above, hasBit(corner, 1u));
  let pair = select(row.xy, row.zw, hasBit(corner, 2u));
  return select(pair.x, pair.y, hasBit(corner, 0u));
}

fn patternOf(window: Window, key: u32) -> u32 {
  let bits = vec4u(window.own == vec4u(key)) | (vec4u(window.above == vec4u(key)) << vec4u(2u));
  return dot(bits, vec4u(1u, 2u, 16u, 32u));
}

// Two corners that share no bit stand for each direction once. They are listed faces first, and
// those of an image first among their kind, one hexadecimal digit a corner.
const DIRECTIONS = array(0x10u, 0x20u, 0x40u, 0x30u, 0x21u, 0x50u, 0x41u, 0x60u, 0x42u, 0x70u, 0x61u, 0x52u, 0x43u);

fn addWindow(window: Window, position: vec3u) {
  let corners = select(15u, 255u, box.isVolume != 0u);
  let labelled = corners & ~patternOf(window, box.firstBlank);
#if SHAPES
  let behind = vec3u(0xf0u, 0xccu, 0xaau);
  let ends = select(vec3u(), behind, position == vec3u()) | select(vec3u(), ~behind, position == counting.size);
  let outside = (ends.x | ends.y | ends.z) & corners;
  for (var open = labelled; open != 0u;) {
    let key = keyIn(window, lowestBit(open));
    let pattern = patternOf(window, key) & corners;
    let peak = select(0u, secondAt(position), hasBit(pattern, 0u));
    // The crossings between two sets of corners are in the surface of each, but not in that of their union.
    let cut = (weights[pattern].x + weights[outside].x - weights[pattern | outside].x) / 2u;
    for (var isCut = 0u; isCut <= u32(outside != 0u); isCut++) {
      add(vec2u(key, isCut), select(weights[pattern].x, cut, isCut == 1u), vec3u(weights[pattern].y, 0u, peak));
    }
    open &= ~pattern;
  }
#endif
#if CONTACTS
  if labelled == 0u || (labelled & ~patternOf(window, keyIn(window, lowestBit(labelled)))) == 0u {
    return;
  }
  var directions = DIRECTIONS;
  for (var direction = 0u; direction < 13u; direction++) {
    let ends = vec2u(directions[direction] >> 4u, directions[direction] & 7u);
    let axes = countOneBits(ends.x | ends.y);
    let keys = vec2u(keyIn(window, ends.x), keyIn(window, ends.y));
    if axes > counting.adjacency {
      break;
    }
    if hasBit(labelled, ends.x) && hasBit(labelled, ends.y) && keys.x != keys.y {
      add(vec2u(min(keys.x, keys.y), max(keys.x, keys.y)), 1u, stepOf(ends.x) * u32(axes == 1u));
    }
  }
#endif
#if RIMS
  for (var corner = 1u; hasBit(corners, corner); corner *= 2u) {
    let inner = select(corner, 0u, hasBit(labelled, 0u));
    if hasBit(labelled, 0u) != hasBit(labelled, corner) {
      add(vec2u(keyIn(window, inner), secondAt(position - stepOf(corner - inner))), 1u, vec3u());
    }
  }
#endif
}

@compute @workgroup_size(GROUP_SIZE)
fn main(invocation: Invocation) {
  var position = laneStart(invocation);
  let rows = laneRows(position);
#if OVERLAPS
  for (var row = 0u; row < rows; row++) {
    add(vec2u(firstAt(position), secondAt(position)), 1u, vec3u());
    position[1]++;
  }
#else
  var window = Window(rowOf(position - stepOf(2u)), vec4u());
  for (var row = 0u; row < rows; row++) {
    window = Window(rowOf(position), window.own);
    addWindow(window, position);
    position[1]++;
  }
#endif
  finishTile(invocation.lane);
}
