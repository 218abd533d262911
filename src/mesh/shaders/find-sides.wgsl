// Sets a byte for each query that is inside a CLOSED or an open mesh. With hits, an open mesh's inside
// lies behind the nearest triangle. One invocation per query, in the order of the pairs.
#include "shared/crossings.wgsl"
#if !CLOSED
#include "shared/winding.wgsl"
var<storage> hits: array<vec2u>;
#endif

struct Search {
  first: u32,
  hasHits: u32,
}
var<uniform> search: Search;
var<storage> places: array<vec4f>;
var<storage> pairs: array<vec2u>;
var<storage, read_write> flags: array<atomic<u32>>;

fn isInside(query: u32) -> bool {
#if CLOSED
  return crossesOddly(places[query]);
#else
  if search.hasHits == 0u {
    return windsAround(places[query]);
  }
  return hits[query].y != NONE && isBehind(hits[query].y, pointAt(places[query]));
#endif
}

@compute @workgroup_size(GROUP_SIZE)
fn main(invocation: Invocation) {
  let item = itemIndex(invocation);
  if item >= items.count {
    return;
  }
  let query = pairs[search.first + item].y;
  if places[query].w != 0.0 && isInside(query) {
    atomicOr(&flags[query / 4u], 1u << (8u * (query % 4u)));
  }
}
