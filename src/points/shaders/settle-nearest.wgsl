// Finds any number of nearest points, exactly, for the `unsure` queries. The row
// itself serves as a heap, with the worst on top, and is sorted at last.
#include "shared/entries.wgsl"
#include "shared/unsure.wgsl"
#include "shared/walk.wgsl"

struct Settling {
  // This many are searched again. The rows of the others hold the right points, nearly in order.
  searched: u32,
}
var<uniform> settling: Settling;

const WINDOWED = false;

var<private> worst: Entry;
var<private> bound: f32;
var<private> boxBound: f32;

// Replaces the heap's top by an entry, and sifts that down.
fn replaceTop(entry: Entry, size: u32) {
  var place = 0u;
  loop {
    var highest = entry;
    var next = place;
    for (var child = 2u * place + 1u; child < min(2u * place + 3u, size); child++) {
      let other = entryAt(child);
      if isBefore(highest, other) {
        highest = other;
        next = child;
      }
    }
    setEntry(place, highest);
    if next == place {
      return;
    }
    place = next;
  }
}

// From afar, float32 cannot tell a box's near side from its far side.
fn isDistant(box: Box) -> bool {
  return gapTo(box) * 0x1p-24f > squaredLength(box.high - box.low);
}

// No point in the box has a lower exact key.
fn exactGapTo(box: Box) -> Double {
  let point = exactQuery();
  var nearest = Exact();
  for (var axis = 0u; axis < 3u; axis++) {
    let side = clamp(query[axis], box.low[axis], box.high[axis]);
    let margin = select(0.0, abs(side) * 0x1p-21f + 0x1p-99f, FULL);
    var coordinate = axisOf(point, axis);
    if abs(query[axis] - side) > 2.0 * margin {
      let widened = side + select(-margin, margin, query[axis] > side);
      coordinate = doubleAdd(doubleOf(bitcast<u32>(widened), frame.exponent), originAlong(axis));
    }
    nearest = shiftedIn(nearest, coordinate);
  }
  return exactSquared(nearest, point);
}

fn judge(left: Box, right: Box) -> Verdict {
  let rough = judgeByGap(left, right, boxBound);
  if !any(rough.wanted) || !isDistant(left) || !isDistant(right) {
    return rough;
  }
  var gaps = vec4u();
  for (var side = 0u; side < 2u; side++) {
    gaps = vec4u(gaps.zw, exactGapTo(Box(select(left.low, right.low, side == 1u), select(left.high, right.high, side == 1u))));
  }
  var limit = squaredRadius();
  if worst.x != NONE {
    limit = exactKey(worst.y);
  }
  return Verdict(rough.wanted & !vec2(wideLess(limit, gaps.xy), wideLess(limit, gaps.zw)), wideLess(gaps.zw, gaps.xy));
}

fn isWhole(box: Box) -> bool {
  return false;
}

fn offer(position: u32, isSurelyWithin: bool, k: u32) {
  let entry = Entry(bitcast<u32>(fineKey(position)), position);
  if isLeftOut(indexAt(position)) || !isBefore(entry, worst) {
    return;
  }
  if isSurelyWithin || isExactlyWithin(position) {
    replaceTop(entry, k);
    worst = entryAt(0u);
  }
}

// The first place from `start` on whose key may be below the one before it, or k.
fn nextDoubt(start: u32, k: u32) -> u32 {
  var place = start;
  var before = entryAt(place - 1u).x;
  for (; place < k; place++) {
    let key = entryAt(place).x;
    if !isSurelyBelow(bitcast<f32>(before), bitcast<f32>(key)) {
      break;
    }
    before = key;
  }
  return place;
}

// An insertion sort. Each invocation skips to its next doubt, so that all compare in float64 at the same time.
fn orderRow(k: u32) {
  for (var next = nextDoubt(1u, k); next < k; next = nextDoubt(next + 1u, k)) {
    let entry = entryAt(next);
    var place = next;
    for (; place > 0u && isBefore(entry, entryAt(place - 1u)); place--) {
      setEntry(place, entryAt(place - 1u));
    }
    if place < next {
      setEntry(place, entry);
    }
  }
  for (var place = 0u; place < k; place++) {
    finishEntry(place, entryAt(place));
  }
}

@compute @workgroup_size(LANES)
fn main(invocation: Invocation) {
  if slotOf(invocation) >= search.end {
    return;
  }
  let onlyOrder = slotOf(invocation) >= settling.searched;
  openQuery(atomicLoad(&unsure[unsurePlace(onlyOrder, slotOf(invocation) - select(0u, settling.searched, onlyOrder))]));
  let places = placesOfRow();
  let k = places.y;
  firstPlace = places.x;
  if onlyOrder {
    orderRow(k);
    return;
  }
  for (var place = 0u; place < k; place++) {
    setEntry(place, Entry(NONE));
  }
  worst = Entry(NONE);
  bound = reach.y;
  boxBound = bound;
  while k > 0u && nextSpan() {
    // Identical points are in order of index.
    span.end = select(span.end, min(span.end, span.first + k + 1u), span.isIdentical);
    while span.first < span.end {
      let chunk = takeChunk(vec2f(reach.x, bound));
      for (var mask = chunk.z; mask != 0u; mask = withoutLowestBit(mask)) {
        offer(chunk.x + lowestBit(mask), hasBit(chunk.y, lowestBit(mask)), k);
      }
      if worst.x != NONE {
        bound = min(bound, roughAbove(bitcast<f32>(worst.x)));
        boxBound = min(bound, roughAbove(bitcast<f32>(worst.x) * rows.shrink));
      }
    }
  }
  for (var size = k; size > 0u; size--) {
    let top = entryAt(0u);
    replaceTop(entryAt(size - 1u), size - 1u);
    finishEntry(size - 1u, top);
  }
}
