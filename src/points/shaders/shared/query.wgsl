// One query, and what float32 can and cannot tell about its distances.
//
// A key is a squared distance in the frame's units. A rough key comes from rough places; with FULL
// records on either side it may be off by `blur`. A fine key is right within ERROR_MARGIN, except near the
// ends of float32's range. What keys leave open is settled in float64.
#include "../../../gpu/shaders/shared/dispatch.wgsl"
#include "../../../gpu/shaders/shared/bits.wgsl"
#include "children.wgsl"

struct Search {
  // The pass's queries, among `size` records.
  first: u32,
  end: u32,
  size: u32,
  // They are cut into bands of this many workgroups. A dispatch takes the same part of each band.
  bandGroups: u32,
  partStart: u32,
  partGroups: u32,
  // A query's row in the results is its index minus this. With `bySlot`, its place among the
  // records stands for the index.
  firstRow: u32,
  bySlot: u32,
  // The queries are the tree's own records, so a query's slot is its position.
  areOwn: u32,
  excludeSelf: u32,
  // If all coordinates lie on a lattice, float32 holds the keys below this exactly.
  exactBelow: f32,
  // With `hasRadii`, each row has its own instead.
  squaredRadius: vec2u,
  hasRadii: u32,
}
var<uniform> search: Search;
var<storage> queries: array<vec4u>;
var<storage> squaredRadii: array<Double>;

// Each of two keys is off by at most 7 roundings of 2^-23, and a bound by a few more.
const ERROR_MARGIN = 0x1p-18f;
const TINY = 0x1p-100f;
const HUGE = 0x1p118f;
const NO_BOUND = 0x1p127f;

var<private> slot: u32;
var<private> query: vec3f;
var<private> queryIndex: u32;
var<private> row: u32;
var<private> blur: f32;
// A rough key up to the first is within the radius, and one above the second is not.
var<private> reach: vec2f;

fn groupInPass(group: vec3u) -> u32 {
  let index = groupIndex(group);
  return index / search.partGroups * search.bandGroups + search.partStart + index % search.partGroups;
}

fn slotOf(invocation: Invocation) -> u32 {
  return search.first + groupInPass(invocation.group) * LANES + invocation.lane;
}

fn squaredRadius() -> Double {
  if search.hasRadii != 0u {
    return squaredRadii[row];
  }
  return search.squaredRadius;
}

// An upper bound on the rough key of any point whose fine key is at most `key`.
fn roughAbove(key: f32) -> f32 {
  var bound = min(key, HUGE);
  if FULL_QUERIES {
    bound = (sqrt(bound) + blur) * (sqrt(bound) + blur);
  }
  return select(bound * (1.0 + ERROR_MARGIN), NO_BOUND, key >= HUGE);
}

fn openQuery(place: u32) {
  let record = queries[place];
  slot = place;
  query = bitcast<vec3f>(record.xyz);
  queryIndex = record.w;
  row = select(record.w & ~SKIPPED, place, search.bySlot != 0u) - search.firstRow;
  let largest = max(max(abs(query.x), abs(query.y)), abs(query.z));
  blur = select(0.0, largest * 0x1p-21f + 0x1p-49f, FULL_QUERIES);

  let bits = singleBits(squaredRadius(), 2 * frame.exponent);
  let key = bitcast<f32>(select(min(bits, bitcast<u32>(NO_BOUND)), 0u, bits < 0x800000u));
  let inner = sqrt(min(key, HUGE)) - blur;
  let isSure = !FULL_QUERIES || (inner > 0.0 && largest < 0.25 * FARTHEST);
  reach = vec2f(select(-1.0, inner * inner * (1.0 - ERROR_MARGIN), isSure), roughAbove(key));
  if !FULL_QUERIES && key < search.exactBelow {
    reach = vec2f(key);
  }
  if queryIndex >= SKIPPED {
    reach = vec2f(-1.0);
  }
}

fn exactQuery() -> Exact {
  if FULL_QUERIES {
    return Exact(queries[search.size + 2u * slot], queries[search.size + 2u * slot + 1u].xy);
  }
  return exactOfRough(queries[slot]);
}

fn isLeftOut(index: u32) -> bool {
  return search.excludeSelf != 0u && index == queryIndex;
}

fn squaredLength(offset: vec3f) -> f32 {
  return dot(offset, offset);
}

fn gapTo(box: Box) -> f32 {
  return squaredLength(clamp(query, box.low, box.high) - query);
}

fn judgeByGap(left: Box, right: Box, bound: f32) -> Verdict {
  let gaps = vec2f(gapTo(left), gapTo(right));
  return Verdict(gaps <= vec2f(bound), gaps.y < gaps.x);
}

fn fineOffset(position: u32) -> vec3f {
  if FULL_QUERIES {
    return offsetBetween(exactAt(position), exactQuery(), frame.exponent);
  }
  return roughAt(position) - query;
}

fn fineKey(position: u32) -> f32 {
  return squaredLength(fineOffset(position));
}

fn exactKey(position: u32) -> Double {
  return exactSquared(exactAt(position), exactQuery());
}

fn isExactlyWithin(position: u32) -> bool {
  return !wideLess(squaredRadius(), exactKey(position));
}

// Takes up to 32 positions off the span. Returns the first, and the masks of those whose rough keys
// are within each of two bounds.
fn takeChunk(bounds: vec2f) -> vec3u {
  let first = span.first;
  let count = min(span.end - first, 32u);
  span.first += count;
  var masks = vec2u();
  for (var step = 0u; step < count; step += 4u) {
    var nibbles = vec2u();
#repeat at 4
    nibbles |= select(vec2u(), vec2u(1u << at), vec2f(squaredLength(roughAt(min(first + step + at, span.end - 1u)) - query)) <= bounds);
#endrepeat
    masks |= nibbles << vec2u(step);
  }
  return vec3u(first, masks & vec2u(bitsUpTo(count - 1u)));
}
