// One axis of the transform where sites are near, as they are inside cells and grains. A lane has a
// block of 8 cells, and tries the blocks around it, ring by ring, until no further one can be lower.
// If that takes too many rings, it leaves the line to the pass that follows.
// Lines run along x, or ACROSS it. Heights are 31-bit integers, and are cut off at HIGHEST.
#include "shared/line-output.wgsl"

// A task is one segment of `blocks` blocks from each of `lines` lines, and a halo at both ends.
struct Nearby {
  tasks: u32,
  groupTasks: u32,
  lines: u32,
  blocks: u32,
  segments: u32,
  halo: u32,
  rings: u32,
  // No use is made of a height above this.
  enough: u32,
  // The lines that one workgroup of the next pass takes.
  linesTogether: u32,
}
var<uniform> nearby: Nearby;
// How many tasks have failed, and then what `left-over.wgsl` reads.
var<storage, read_write> leftOver: array<atomic<u32>>;

// The ninth word keeps neighbouring blocks in different banks.
var<workgroup> blocks: array<array<u32, 9>, SLOTS>;
var<workgroup> stops: bool;
var<workgroup> failures: atomic<u32>;

// For the NEAREST site, the low bits of a height hold the step to it, so that the first of equals wins.
const STEP_BITS = select(0u, 8u, NEAREST);
const UNSETTLED = array(NONE, NONE, NONE, NONE, NONE, NONE, NONE, NONE);

var<private> ownLine: u32;
var<private> best: array<u32, 8>;

fn slotOf(number: u32) -> u32 {
  return select(ownLine * (nearby.blocks + 2u * nearby.halo) + number, number * nearby.lines + ownLine, ACROSS);
}

fn loadHeight(start: u32, at: u32) {
  let height = min(inputHeight(min(start + at, lines.length - 1u)), HIGHEST);
  blocks[slotOf(at / 8u)][at % 8u] = select(HIGHEST, height, start + at < lines.length) << STEP_BITS;
}

// `side` is 1 for a later site, and -1 for an earlier one.
fn riseOver(steps: i32, side: i32) -> u32 {
  return (lines.weight.x << STEP_BITS) * u32(steps * steps) + select(0u, u32(side * steps + 128), NEAREST);
}

fn tryOwnBlock(own: u32) {
  let heights = blocks[slotOf(own)];
  best = UNSETTLED;
#repeat pair 64
  best[pair % 8u] = min(best[pair % 8u], heights[pair / 8u] + riseOver(i32(pair / 8u) - i32(pair % 8u), 1));
#endrepeat
}

// A ring passes the halo only at the end of a line, where the halo holds no site.
fn tryRing(own: u32, ring: u32) {
  let before = blocks[slotOf(own - min(ring, own))];
  let after = blocks[slotOf(min(own + ring, nearby.blocks + 2u * nearby.halo - 1u))];
#repeat pair 64
  let steps = i32(8u * ring) + (i32(pair / 8u) - i32(pair % 8u));
  best[pair % 8u] = min(best[pair % 8u], after[pair / 8u] + riseOver(steps, 1));
  best[pair / 8u] = min(best[pair / 8u], before[pair % 8u] + riseOver(steps, -1));
#endrepeat
}

// Whether no site at `steps` or more can change one of the first `cells`.
fn isSettled(steps: u32, cells: u32) -> bool {
  var highest = 0u;
#repeat at 8
  highest = max(highest, select(0u, best[at], at < cells));
#endrepeat
  return min((highest >> STEP_BITS) + u32(NEAREST), nearby.enough + 1u) <= lines.weight.x * steps * steps;
}

// Where most tasks fail, all further lines are left to the next pass.
fn givesUp(task: u32) -> bool {
  let abandoned = atomicLoad(&leftOver[1]);
  if abandoned == 0u && atomicLoad(&leftOver[0]) <= 16u + task / 16u {
    return false;
  }
  let own = ~(task / nearby.segments * nearby.lines / nearby.linesTogether);
  if own > abandoned {
    atomicMax(&leftOver[1], own);
  }
  return true;
}

fn runTask(task: u32, lane: u32, number: u32) {
  let line = task / nearby.segments * nearby.lines + ownLine;
  let firstBlock = task % nearby.segments * nearby.blocks;
  let isInside = openLine(line) && lane < nearby.lines * nearby.blocks;

  // Neighbouring lanes read, and later write, neighbouring cells.
  let start = 8u * (firstBlock - nearby.halo);
  if isInside {
#repeat turn 8
    loadHeight(start, 8u * nearby.halo + number + turn * nearby.blocks);
#endrepeat
    for (var spare = number; spare < 16u * nearby.halo; spare += nearby.blocks) {
      loadHeight(start, spare + select(0u, 8u * nearby.blocks, spare >= 8u * nearby.halo));
    }
  }
  workgroupBarrier();

  let own = nearby.halo + number;
  let cells = lines.length - min(8u * (firstBlock + number), lines.length);
  if isInside {
    tryOwnBlock(own);
    for (var ring = 1u; !isSettled(8u * ring - 7u, cells); ring++) {
      if ring > nearby.rings {
        best = UNSETTLED;
        atomicStore(&failures, 1u);
        atomicStore(&leftOver[2u + line / nearby.linesTogether], 1u);
        break;
      }
      tryRing(own, ring);
    }
  }
  workgroupBarrier();
  if isInside {
#repeat at 8
    blocks[slotOf(own)][at] = best[at];
#endrepeat
  }
  workgroupBarrier();

  if lane == 0u && atomicExchange(&failures, 0u) != 0u {
    atomicAdd(&leftOver[0], 1u);
  }
#repeat turn 8
  let at = 8u * nearby.halo + number + turn * nearby.blocks;
  let found = blocks[min(slotOf(at / 8u), SLOTS - 1u)][at % 8u];
  if isInside && start + at < lines.length && found != NONE {
    let isNone = (found >> STEP_BITS) >= HIGHEST;
    let site = Site(i32(start + at + (found & 255u)) - 128, found >> STEP_BITS);
    emit(start + at, Site(select(site.position, -1, isNone), select(site.height, NO_HEIGHT, isNone)), true);
  }
#endrepeat
}

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
  let number = select(lane % nearby.blocks, lane / nearby.lines, ACROSS);
  ownLine = select(lane / nearby.blocks, lane % nearby.lines, ACROSS);
  let first = groupIndex(group) * nearby.groupTasks;
  for (var task = first; task < min(first + nearby.groupTasks, nearby.tasks); task++) {
    if lane == 0u {
      stops = givesUp(task);
    }
    if workgroupUniformLoad(&stops) {
      return;
    }
    runTask(task, lane, number);
  }
}
