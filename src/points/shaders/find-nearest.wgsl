// Finds up to PLACES nearest points in registers, by fine keys alone. One invocation per query. A query
// whose order the keys leave open, or that would take too long, is put on the `unsure` list instead.
// With TIES, keys may be exact, and equal ones are ordered by index. With QUADS, k is a multiple of 4.
#include "../../gpu/shaders/shared/quads.wgsl"
#include "shared/nearest-walk.wgsl"
#include "shared/rows.wgsl"
#if TAGGED
#include "shared/best-tagged.wgsl"
#else
#include "shared/best-pairs.wgsl"
#endif

var<storage, read_write> indices: array<Words>;
var<storage, read_write> distances: array<Words>;
#include "shared/unsure.wgsl"

// For a very distant query all keys are equal and no node is ever pruned, so the walk has a limit.
const MOST_CHUNKS = 256u;

// At most the lowest key of any point that was dropped from the list, or never entered it.
var<private> runnerUp: u32;

// The positions around the query in the tree's order. Its points are taken first, since neighbouring
// invocations then work in step, and the walk starts with a close bound.
fn firstWindow() -> vec2u {
  var middle = slot;
  if search.areOwn == 0u {
    middle = positionNearby();
  }
  let end = min(max(middle + SPAN / 2u, SPAN), tree.finite);
  return vec2u(end - min(end, SPAN), end);
}

// The bits of the 32 positions from `first` on that lie before `position`.
fn bitsBefore(position: u32, first: u32) -> u32 {
  return firstBits(position - min(position, first));
}

// Returns false if it gave up.
fn gather(k: u32) -> bool {
  var bound = reach.y;
  var boxBound = bound;
  let around = firstWindow();
  var taken = vec2u();
  span = Span(around.x, around.y, false, false);
  startStack();
  for (var chunks = 0u; chunks < MOST_CHUNKS; chunks++) {
    if span.first == span.end {
      if !nextLeaf(boxBound, k + 1u) {
        return !hasOverflowed;
      }
      taken = around;
    }
    let chunk = takeChunk(vec2f(bound));
    let repeated = bitsBefore(taken.y, chunk.x) & ~bitsBefore(taken.x, chunk.x);
    for (var mask = chunk.y & ~repeated; mask != 0u; mask = withoutLowestBit(mask)) {
      let position = chunk.x + lowestBit(mask);
      let index = indexAt(position);
      let key = select(bitcast<u32>(fineKey(position)), NONE, isLeftOut(index));
      runnerUp = min(runnerUp, insert(key, position, select(index, NONE, isLeftOut(index))));
    }
    if worstKey() != NONE {
      let worst = roughAbove(bitcast<f32>(worstKey()));
      bound = min(bound, worst);
      boxBound = min(bound, select(worst, roughAbove(bitcast<f32>(worstKey()) * rows.shrink), rows.shrink < 1.0));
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
  return isInOrder && isTrusted(value) && (rows.k == 0u || value <= reach.x || reach.y == NO_BOUND || value == 0.0);
}

// Writes the row, and returns whether its order is certain. With `asEntries` it is that of `entries.wgsl`.
fn writeRow(first: u32, k: u32, asEntries: bool) -> bool {
  var isSettled = true;
  var before = NONE;
  var pendingIndices = Words();
  var pendingDistances = Words();
  for (var place = k - PLACES; place != k; place++) {
    let entry = takeFirst(place < k, asEntries);
    if place < k {
      isSettled &= isSure(before, entry.x);
      before = entry.x;
      let distance = select(distanceOfKey(bitcast<f32>(entry.x)), SINGLE_INFINITY, entry.x == NONE);
      pendingIndices = withWord(pendingIndices, entry.y);
      pendingDistances = withWord(pendingDistances, select(distance, entry.x, asEntries));
      if (place + 1u) % STORE_WORDS == 0u {
        indices[(first + place) / STORE_WORDS] = pendingIndices;
        distances[(first + place) / STORE_WORDS] = pendingDistances;
      }
    }
  }
  return isSettled && isSure(before, runnerUp);
}

@compute @workgroup_size(LANES)
fn main(invocation: Invocation) {
  if slotOf(invocation) >= search.end {
    return;
  }
  openQuery(slotOf(invocation));
  let places = placesOfRow();
  let k = places.y;
  if k == 0u {
    return;
  }
  runnerUp = NONE;
  startBest(k, invocation.lane);
  if k > PLACES || !gather(k) {
    listUnsure(false);
    return;
  }
  // On a survey's lattice ties are common within a row, but rare at its end.
  let onlyOrder = hasCloseKeys(k) && worstKey() != NONE && isSure(worstKey(), runnerUp);
  if !writeRow(places.x, k, onlyOrder) || onlyOrder {
    listUnsure(onlyOrder);
  }
}
