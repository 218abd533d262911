// Finds up to K nearest points in registers, by fine keys alone. One invocation a query. A query
// whose order the keys leave open, or that would take too long, is put on the `unsure` list instead.
// With TIES, keys may be exact, and equal ones are ordered by index.
#include "shared/rows.wgsl"

#if QUADS
alias Words = vec4u;
#else
alias Words = u32;
#endif
var<storage, read_write> indices: array<Words>;
var<storage, read_write> distances: array<Words>;
// The count, and then the slots.
var<storage, read_write> unsure: array<atomic<u32>>;

const WINDOWED = false;
// Seen from far enough, all keys are equal and nothing is ever pruned.
const MOST_CHUNKS = 512u;

// In rising order, as bits. Places before the last k hold zeros, and those not yet filled NONE.
var<private> keys: array<u32, K>;
var<private> found: array<u32, K>;
// The lowest key that did not stay.
var<private> runnerUp: u32;
var<private> boxBound: f32;

fn judge(left: Box, right: Box) -> Verdict {
  return judgeByGap(left, right, boxBound);
}

fn isWhole(box: Box) -> bool {
  return false;
}

fn insert(key: u32, index: u32) {
  var carriedKey = key;
  var carried = index;
#repeat at K
  let old = vec2u(keys[at], found[at]);
  let isBefore = key < old.x + u32(TIES && index < old.y && old.x != NONE);
  keys[at] = min(old.x, carriedKey);
  carriedKey = max(old.x, carriedKey);
  found[at] = select(old.y, carried, isBefore);
  carried = select(carried, old.y, isBefore);
#endrepeat
  runnerUp = min(runnerUp, carriedKey);
}

// Returns false if it gave up.
fn gather(k: u32) -> bool {
  var bound = reach.y;
  boxBound = bound;
  for (var chunks = 0u; chunks < MOST_CHUNKS; chunks++) {
    if span.first == span.end {
      if !nextSpan() {
        return true;
      }
      // Identical points are in order of index.
      span.end = select(span.end, min(span.end, span.first + k + 1u), span.isIdentical);
    }
    let chunk = takeChunk(vec2f(bound));
    for (var mask = chunk.y; mask != 0u; mask = withoutLowestBit(mask)) {
      let position = chunk.x + lowestBit(mask);
      let index = indexAt(position);
      insert(select(bitcast<u32>(fineKey(position)), NONE, isLeftOut(index)), select(index, NONE, isLeftOut(index)));
    }
    if keys[K - 1u] != NONE {
      let worst = roughAbove(bitcast<f32>(keys[K - 1u]));
      bound = min(bound, worst);
      boxBound = min(bound, select(worst, roughAbove(bitcast<f32>(keys[K - 1u]) * rows.shrink), rows.shrink < 1.0));
    }
  }
  return false;
}

fn isSure(key: u32, next: u32) -> bool {
  if key == NONE {
    return true;
  }
  let value = bitcast<f32>(key);
  let isInOrder = next == NONE || isSurelyBelow(value, bitcast<f32>(next)) || (TIES && bitcast<f32>(next) < search.exactBelow);
  // The lengths of lists are exact already.
  return isInOrder && isTrusted(value) && (LISTS || value <= reach.x || reach.y == NO_BOUND || value == 0.0);
}

fn distanceAt(key: u32) -> u32 {
  return select(distanceOfKey(bitcast<f32>(key)), SINGLE_INFINITY, key == NONE);
}

@compute @workgroup_size(LANES)
fn main(invocation: Invocation) {
  if slotOf(invocation) >= search.end {
    return;
  }
  openQuery(slotOf(invocation));
  let places = placesOfRow();
  let k = select(places.y, K, QUADS);
  if k == 0u {
    return;
  }
  runnerUp = NONE;
#repeat at K
  keys[at] = select(0u, NONE, at + k >= K);
  found[at] = keys[at];
#endrepeat
  var isSettled = k <= K && gather(k);
#repeat at K
  isSettled &= at + k < K || isSure(keys[at], select(keys[(at + 1u) % K], runnerUp, at + 1u == K));
#endrepeat
  if !isSettled {
    atomicStore(&unsure[1u + atomicAdd(&unsure[0], 1u)], slot);
    return;
  }
#if QUADS
#repeat quad QUAD_COUNT
  const at = 4u * quad;
  indices[places.x / 4u + quad] = vec4u(found[at], found[at + 1u], found[at + 2u], found[at + 3u]);
  distances[places.x / 4u + quad] = vec4u(distanceAt(keys[at]), distanceAt(keys[at + 1u]), distanceAt(keys[at + 2u]), distanceAt(keys[at + 3u]));
#endrepeat
#else
#repeat at K
  if at + k >= K {
    indices[places.x + at + k - K] = found[at];
    distances[places.x + at + k - K] = distanceAt(keys[at]);
  }
#endrepeat
#endif
}
