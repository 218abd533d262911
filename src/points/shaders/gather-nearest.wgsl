// Gathers candidates for long rows, one invocation per query. It guesses a bound on the keys, and walks
// again with another until at least k points are within it, and no more than there is room for. A query
// with too many ties for that, or that would take too long, is put on the `unsure` list instead.
#include "shared/candidates.wgsl"
#include "shared/rows.wgsl"
#include "shared/walk.wgsl"

var<storage, read_write> candidates: array<u32>;
#include "shared/unsure.wgsl"

const WINDOWED = false;
const MOST_WALKS = 32u;
// All walks together may take this many chunks for each word of room. One takes about 0.2.
const CHUNKS_PER_WORD = 6u;
// A level is a key's bits, which rise as its logarithm does: by this much when the key doubles.
const OCTAVE = 0x1p23f;
// Levels this close are within the keys' error.
const LEVEL_ERROR = 32;

var<private> bound: f32;
var<private> chunksLeft: u32;

fn judge(left: Box, right: Box) -> Verdict {
  return judgeByGap(left, right, bound);
}

fn isWhole(box: Box) -> bool {
  return false;
}

fn sideOf(parent: u32, side: u32) -> Box {
  let first = 4u * parent + 2u * side;
  return Box(bitcast<vec3f>(nodes[first].xyz), bitcast<vec3f>(nodes[first + 1u].xyz));
}

fn sizeOf(child: u32) -> u32 {
  let ends = spanOf(child, true, 0u);
  return ends.end - ends.first;
}

// The key within which `aim` points would lie, if the smallest node around the query that has four
// times as many were evenly filled. Whether they fill it as a line, a sheet or a solid shows in its sides.
fn guessKey(aim: f32) -> f32 {
  var box = sideOf(0u, 1u);
  var child = nodes[2].w;
  while child < LEAF {
    let side = u32(gapTo(sideOf(child, 1u)) < gapTo(sideOf(child, 0u)));
    let nearer = nodes[4u * child + 2u * side].w;
    if f32(sizeOf(nearer)) < 4.0 * aim {
      break;
    }
    box = sideOf(child, side);
    child = nearer;
  }
  let share = log2(aim / f32(max(sizeOf(child), 1u)));
  let sides = log2(max(box.high - box.low, vec3f(0x1p-60f)));
  let volume = sides.x + sides.y + sides.z;
  let area = volume - min(min(sides.x, sides.y), sides.z);
  let longest = max(max(sides.x, sides.y), sides.z);
  let cubeSide = max(max(longest + share, (area + share) / 2.0), (volume + share) / 3.0);
  // A ball that holds as much as a cube has a squared radius of 0.38 squared sides.
  return gapTo(box) + 0.38 * exp2(min(2.0 * cubeSide, 120.0));
}

// Lists the points within `bound` from `first` on, and stops once they overflow the room. Returns how
// many of them are within `key`, and their number.
fn gather(first: u32, key: f32, wanted: u32) -> vec2u {
  var counts = vec2u();
  startWalk();
  for (; counts.y < room.words && chunksLeft > 0u; chunksLeft--) {
    if span.first == span.end {
      if !nextSpan() {
        break;
      }
      // Identical points are in order of index.
      span.end = select(span.end, min(span.end, span.first + wanted), span.isIdentical);
    }
    let chunk = takeChunk(vec2f(key, bound));
    var place = first + counts.y;
    counts += countOneBits(chunk.yz);
    for (var mask = select(0u, chunk.z, counts.y < room.words); mask != 0u; mask = withoutLowestBit(mask)) {
      candidates[place] = chunk.x + lowestBit(mask);
      place++;
    }
  }
  return counts;
}

// Returns the number of candidates, or NONE if it gave up.
fn findCandidates(first: u32, wanted: u32) -> u32 {
  let aim = sqrt(f32(wanted) * f32(room.words));
  let ends = bitcast<vec2i>(vec2f(TINY, HUGE));
  // The levels that are known to hold too few points, and too many.
  var known = ends + vec2i(-1, 1);
  var level = bitcast<i32>(min(guessKey(aim), reach.y));
  chunksLeft = CHUNKS_PER_WORD * room.words;
  for (var walk = 0u; walk < MOST_WALKS && known.y - known.x > LEVEL_ERROR; walk++) {
    level = clamp(level, ends.x, ends.y);
    let key = bitcast<f32>(level);
    // Once for the fine keys of the points within `key`, and once for the rough keys of any as near.
    bound = min(roughAbove(roughAbove(key)), reach.y);
    let counts = gather(first, key, wanted);
    if chunksLeft == 0u {
      break;
    }
    let overflows = counts.y >= room.words;
    if !overflows && (counts.x >= wanted || bound == reach.y) {
      return counts.y;
    }
    known = select(vec2i(level, known.y), vec2i(known.x, level), overflows);
    // Steps grow until one has gone too far, and then halve what is left.
    let octaves = 0.75 * log2(aim / f32(max(select(counts.x, counts.y, overflows), 1u))) * f32(1u << walk);
    level += i32(clamp(octaves, -8.0, 8.0) * OCTAVE);
    if known.x >= ends.x && known.y <= ends.y {
      level = known.x + (known.y - known.x) / 2;
    }
  }
  return NONE;
}

@compute @workgroup_size(LANES)
fn main(invocation: Invocation) {
  if slotOf(invocation) >= search.end {
    return;
  }
  openQuery(slotOf(invocation));
  let first = (slot - search.first) * room.words;
  let k = placesOfRow().y;
  // A rough place that was cut off gives no upper bound on a distance.
  let isCutOff = FULL_QUERIES && any(abs(query) >= vec3f(0.25 * FARTHEST));
  var count = NONE;
  if k == 0u || queryIndex >= SKIPPED {
    count = 0u;
  } else if k + search.excludeSelf < room.words && !isCutOff {
    count = findCandidates(first + 1u, k + search.excludeSelf);
  }
  candidates[first] = count;
  if count == NONE {
    listUnsure(false);
  }
}
