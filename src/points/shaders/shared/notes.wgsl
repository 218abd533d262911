// What the count of `within` notes about each query's hits, so that listing them needs no second walk.
// A note is the `first` and the `mask` of some hits. The first note of a query that had too many is NONE.
#include "query.wgsl"

struct Noting {
  // The notes that each query has room for. Without notes it is 0.
  room: u32,
}
var<uniform> noting: Noting;

fn placeOfNote(note: u32) -> u32 {
  return note * search.size + slot;
}
