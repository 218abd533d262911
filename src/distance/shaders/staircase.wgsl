// One axis of the transform, for lines that fit workgroup memory. Its cost does not depend on the data.
//
// Further along a line, the nearest site is never further back: the answers form a staircase. So
// each level answers every 8^level-th cell, and only the blocks of 8 sites between two neighbouring
// answers can serve the cells between them. Each lane tries its own block on the one interval that
// it falls into, and one interval tries the block that it starts with. Lines run along x, or ACROSS it.
#include "shared/left-over.wgsl"
#include "shared/line-output.wgsl"

struct Stairs {
  // Lines per workgroup, blocks per line, and levels above the cells.
  lines: u32,
  blocks: u32,
  levels: u32,
}
var<uniform> stairs: Stairs;

// Blocks at first, and the cells' answers at last. A lane's 8 words are LANES apart.
var<workgroup> laneWords: array<atomic<u32>, 8u * LANES>;
// For the cells of all levels but the last: the lowest height's complement, and its block.
var<workgroup> lowest: array<atomic<u32>, LANES * 3u / 2u>;
var<workgroup> winners: array<atomic<u32>, LANES * 3u / 2u>;

var<private> ownLine: u32;

alias Quad = vec4<i32>;
const FRONT = Quad(0, 1, 2, 3);
const BACK = Quad(4, 5, 6, 7);

// Heights are raised by the weight times the square of their place in the block.
struct Block {
  number: u32,
  front: Quad,
  back: Quad,
}

fn weight() -> i32 {
  return bitcast<i32>(lines.weight.x);
}

fn laneOf(number: u32) -> u32 {
  return number * stairs.lines + ownLine;
}

fn inputBlock(number: u32) -> Block {
  var heights: array<vec4u, 2>;
#repeat at 8
  let height = min(inputHeight(min(8u * number + at, lines.length - 1u)), CEILING);
  heights[at / 4u][at % 4u] = select(CEILING, height, 8u * number + at < lines.length);
#endrepeat
  return Block(number, bitcast<Quad>(heights[0]) + weight() * FRONT * FRONT, bitcast<Quad>(heights[1]) + weight() * BACK * BACK);
}

fn wordsOf(number: u32) -> array<vec4u, 2> {
  var words: array<vec4u, 2>;
#repeat at 8
  words[at / 4u][at % 4u] = atomicLoad(&laneWords[at * LANES + laneOf(number)]);
#endrepeat
  return words;
}

fn storedBlock(number: u32) -> Block {
  let words = wordsOf(number);
  return Block(number, bitcast<Quad>(words[0]), bitcast<Quad>(words[1]));
}

// The block's lowest parabola above a cell; the first of equals.
fn lowestOver(block: Block, position: u32) -> Site {
  var steps = i32(position - 8u * block.number);
  if SATURATE {
    // Such a parabola stays above the cell's own, which is at most CEILING, so it never wins.
    steps = clamp(steps, -i32(lines.weight.y), i32(lines.weight.y) + 7);
  }
  let front = block.front + FRONT * (-2 * weight() * steps);
  let back = block.back + BACK * (-2 * weight() * steps);
  let rest = weight() * steps * steps;
  let pairs = min(front, back);
  let least = min(min(pairs.x, pairs.y), min(pairs.z, pairs.w));
  let places = select(select(vec4i(7), vec4i(BACK), back == Quad(least)), vec4i(FRONT), front == Quad(least));
  return Site(i32(8u * block.number) + min(min(places.x, places.y), min(places.z, places.w)), bitcast<u32>(least + rest));
}

struct Level {
  shift: u32,
  cells: u32,
  // Where its cells start in `lowest` and `winners`. Unused ones fill up its last interval.
  start: u32,
}

// With TURNS, each lane starts at another of an interval's cells. That spreads the atomics over
// more words where a subgroup holds few lines.
fn cellInTurn(interval: u32, turn: u32, number: u32) -> u32 {
  return 8u * interval + select(turn, (turn + number) % 8u, TURNS);
}

fn offer(level: Level, block: Block, cell: u32) -> u32 {
  let claim = ~lowestOver(block, cell << level.shift).height;
  if !TURNS || claim > atomicLoad(&lowest[level.start + laneOf(cell)]) {
    atomicMax(&lowest[level.start + laneOf(cell)], claim);
  }
  return claim;
}

// A cell's word of `winners` starts as its interval's first block. Any block that reaches the lowest
// height will do for distances; the NEAREST site needs the first, whose complement is the highest.
fn recordWinner(level: Level, cell: u32, number: u32) {
  if NEAREST {
    atomicMax(&winners[level.start + laneOf(cell)], ~number);
  } else {
    atomicStore(&winners[level.start + laneOf(cell)], number);
  }
}

fn winnerOf(level: Level, cell: u32) -> u32 {
  let word = atomicLoad(&winners[level.start + laneOf(min(cell, level.cells - 1u))]);
  return select(word, min(word, ~word), NEAREST);
}

// The last of an interval's cells whose winner comes before a block: the block's next interval.
fn narrow(level: Level, interval: u32, number: u32) -> u32 {
  var cell = 8u * interval;
#repeat halving 3
  let further = cell + (4u >> halving);
  cell = select(cell, further, (further < level.cells) & (winnerOf(level, further) < number));
#endrepeat
  return cell;
}

// Returns the interval that this lane's block falls into, and the block that its own interval starts with.
fn descend(own: Block, isInside: bool) -> vec2u {
  var interval = 0u;
  var firstBlock = 0u;
  var level = Level();
  for (var shift = 3u * stairs.levels; shift > 0u; shift -= 3u) {
    level = Level(shift, ((lines.length - 1u) >> shift) + 1u, level.start + ((level.cells + 7u) & ~7u) * stairs.lines);
    if isInside && 8u * own.number < level.cells {
      let first = storedBlock(firstBlock);
      for (var cell = 8u * own.number; cell < min(8u * own.number + 8u, level.cells); cell++) {
        atomicMax(&lowest[level.start + laneOf(cell)], ~lowestOver(first, cell << shift).height);
        atomicStore(&winners[level.start + laneOf(cell)], firstBlock);
      }
    }
    var claims = array<u32, 8>();
    if isInside {
#repeat turn 8
      claims[turn] = offer(level, own, cellInTurn(interval, turn, own.number));
#endrepeat
    }
    workgroupBarrier();
    if isInside {
#repeat turn 8
      let cell = cellInTurn(interval, turn, own.number);
      if claims[turn] == atomicLoad(&lowest[level.start + laneOf(cell)]) {
        recordWinner(level, cell, own.number);
      }
#endrepeat
    }
#if NEAREST
    let first = storedBlock(firstBlock);
    for (var cell = 8u * own.number; isInside && cell < min(8u * own.number + 8u, level.cells); cell++) {
      if ~lowestOver(first, cell << shift).height == atomicLoad(&lowest[level.start + laneOf(cell)]) {
        recordWinner(level, cell, firstBlock);
      }
    }
#endif
    workgroupBarrier();
    interval = narrow(level, interval, own.number);
    firstBlock = winnerOf(level, own.number);
  }
  return vec2u(interval, firstBlock);
}

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  if isDone(groupIndex(group)) {
    return;
  }
  let number = lane / stairs.lines;
  ownLine = lane % stairs.lines;
  let isInside = openLine(groupIndex(group) * stairs.lines + ownLine) && number < stairs.blocks;
  var own = Block(number, Quad(), Quad());
  if isInside {
    own = inputBlock(number);
  }
#repeat at 4
  atomicStore(&laneWords[at * LANES + lane], bitcast<u32>(own.front[at]));
  atomicStore(&laneWords[(at + 4u) * LANES + lane], bitcast<u32>(own.back[at]));
#endrepeat
  workgroupBarrier();

  let found = descend(own, isInside);
  let interval = found.x;
  let first = storedBlock(found.y);
  workgroupBarrier();
  var seeds: array<Site, 8>;
#repeat at 8
  seeds[at] = lowestOver(first, 8u * number + at);
  atomicStore(&laneWords[at * LANES + lane], seeds[at].height);
#endrepeat
  workgroupBarrier();
  var claims: array<Site, 8>;
#repeat at 8
  claims[at] = lowestOver(own, 8u * interval + at);
  if isInside && claims[at].height < atomicLoad(&laneWords[at * LANES + laneOf(interval)]) {
    atomicMin(&laneWords[at * LANES + laneOf(interval)], claims[at].height);
  }
#endrepeat
  workgroupBarrier();
  let heights = wordsOf(number);

#if NEAREST
  // The same words now take the first of the sites that reach each height.
  let reached = wordsOf(interval);
  workgroupBarrier();
#repeat at 8
  atomicStore(&laneWords[at * LANES + lane], select(NONE, u32(seeds[at].position), seeds[at].height == heights[at / 4u][at % 4u]));
#endrepeat
  workgroupBarrier();
#repeat at 8
  if isInside && claims[at].height == reached[at / 4u][at % 4u] {
    atomicMin(&laneWords[at * LANES + laneOf(interval)], u32(claims[at].position));
  }
#endrepeat
  workgroupBarrier();
  var positions = wordsOf(number);
#else
  var positions: array<vec4u, 2>;
#endif

  var pending = heights;
  for (var half = 0u; half < 2u && isInside; half++) {
#repeat at 4
    let position = 8u * number + 4u * half + at;
    let isNone = pending[0][at] >= CEILING;
    if position < lines.length {
      emit(position, Site(select(i32(positions[0][at]), -1, isNone), select(pending[0][at], NO_HEIGHT, isNone)), (at + 1u) % STORE_WORDS == 0u);
    }
#endrepeat
    pending[0] = pending[1];
    positions[0] = positions[1];
  }
}
