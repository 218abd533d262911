// Finds any number of nearest points, exactly: for all queries, or for the `unsure` ones. The row
// itself serves as a heap of fine keys and positions, with the worst on top, and is sorted at last.
#include "shared/rows.wgsl"

var<storage, read_write> indices: array<u32>;
var<storage, read_write> distances: array<u32>;
// The count, and then the slots; or NONE for all.
var<storage> unsure: array<u32>;

const WINDOWED = false;

// A key's bits and a position, or NONE twice.
alias Entry = vec2u;

var<private> heap: u32;
var<private> worst: Entry;
var<private> bound: f32;
var<private> boxBound: f32;

fn entryAt(place: u32) -> Entry {
  return Entry(distances[heap + place], indices[heap + place]);
}

fn setEntry(place: u32, entry: Entry) {
  distances[heap + place] = entry.x;
  indices[heap + place] = entry.y;
}

fn isBefore(a: Entry, b: Entry) -> bool {
  let higher = max(a.x, b.x);
  if higher == NONE || isSurelyBelow(bitcast<f32>(min(a.x, b.x)), bitcast<f32>(higher)) {
    return a.x < b.x;
  }
  var keys = vec4u(a.x, 0u, b.x, 0u);
  if bitcast<f32>(higher) >= search.exactBelow {
    for (var side = 0u; side < 2u; side++) {
      keys = vec4u(keys.zw, exactKey(select(a.y, b.y, side == 1u)));
    }
  }
  return select(wideLess(keys.xy, keys.zw), indexAt(a.y) < indexAt(b.y), all(keys.xy == keys.zw));
}

// Puts an entry in the top's stead, and lets it sink.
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

@compute @workgroup_size(LANES)
fn main(invocation: Invocation) {
  if slotOf(invocation) >= search.end {
    return;
  }
  openQuery(select(unsure[1u + slotOf(invocation)], slotOf(invocation), unsure[0] == NONE));
  let places = placesOfRow();
  let k = places.y;
  heap = places.x;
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
    var neighbor = vec2u(SINGLE_INFINITY, NONE);
    if top.x != NONE {
      neighbor = vec2u(distanceTo(top.y, bitcast<f32>(top.x)), indexAt(top.y));
    }
    setEntry(size - 1u, neighbor);
  }
}
