// Counts the points within each query's radius, but no further than `enough`. With NOTES, it
// notes where they are.
#include "shared/hits.wgsl"
#if NOTES
#include "shared/notes.wgsl"

var<storage, read_write> notes: array<vec2u>;
#endif

struct Counting {
  enough: u32,
}
var<uniform> counting: Counting;
var<storage, read_write> counts: array<u32>;

const WINDOWED = false;
const WHOLES = true;

@compute @workgroup_size(LANES)
fn main(invocation: Invocation) {
  if slotOf(invocation) >= search.end {
    return;
  }
  openQuery(slotOf(invocation));
  var count = 0u;
#if NOTES
  var noted = 0u;
#endif
  while count <= counting.enough && nextHits() {
    count += hits.whole + countOneBits(hits.mask);
#if NOTES
    if hits.mask != 0u && noted < noting.room {
      notes[placeOfNote(noted)] = vec2u(hits.first, hits.mask);
    }
    noted = select(noted + u32(hits.mask != 0u), noting.room + 1u, hits.whole > 0u);
#endif
  }
#if NOTES
  if noted > noting.room {
    notes[placeOfNote(0u)] = vec2u(NONE);
  }
#endif
  // A finite query of the tree's own finds itself.
  counts[row] = count - min(count, search.excludeSelf);
}
