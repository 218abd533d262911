// Exactly the points within a query's radius, a few at a time. The including pass defines WINDOWED,
// and WHOLES if it can take many points at once without looking at each.
#include "query.wgsl"
#include "walk.wgsl"

// The bits of `mask` count from `first`; or `whole` points from there on are all in reach.
struct Hits {
  first: u32,
  mask: u32,
  whole: u32,
}

var<private> hits: Hits;

fn judge(left: Box, right: Box) -> Verdict {
  return judgeByGap(left, right, reach.y);
}

fn isWhole(box: Box) -> bool {
  return WHOLES && squaredLength(max(query - box.low, box.high - query)) <= reach.x;
}

// Moves `hits` on, or returns false when there are no more.
fn nextHits() -> bool {
  if span.first == span.end && !nextSpan() {
    return false;
  }
  let count = span.end - span.first;
  hits = Hits(span.first, 0u, select(0u, count, span.isWhole));
  if !span.isWhole {
    let chunk = takeChunk(reach);
    hits.mask = chunk.y;
    for (var doubts = chunk.y ^ chunk.z; doubts != 0u; doubts = withoutLowestBit(doubts)) {
      hits.mask |= u32(isExactlyWithin(hits.first + lowestBit(doubts))) << lowestBit(doubts);
    }
  }
  if span.isIdentical && (WHOLES || hits.mask == 0u) {
    hits = Hits(hits.first, 0u, count * (hits.mask & 1u));
    span.first = span.end;
  }
  span.first = select(span.first, span.end, span.isWhole);
  return true;
}

fn takeHit() -> u32 {
  let position = hits.first + lowestBit(hits.mask);
  hits.mask = withoutLowestBit(hits.mask);
  return position;
}
