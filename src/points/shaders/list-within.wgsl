// Lists the points within each query's radius as the walk meets them, with DISTANCES or without,
// or as ENTRIES for `sort-lists`.
#include "shared/hits.wgsl"
#include "shared/notes.wgsl"
#include "shared/rows.wgsl"

var<storage> notes: array<vec2u>;
var<storage, read_write> indices: array<u32>;
#if DISTANCES
var<storage, read_write> distances: array<u32>;
#endif

const WINDOWED = false;
const WHOLES = false;

@compute @workgroup_size(LANES)
fn main(invocation: Invocation) {
  if slotOf(invocation) >= search.end {
    return;
  }
  openQuery(slotOf(invocation));
  let places = placesOfRow();
  var place = places.x;
  let isNoted = noting.room > 0u && notes[placeOfNote(0u)].x != NONE;
  for (var note = 0u; place < places.x + places.y; note++) {
    if isNoted {
      let noted = notes[placeOfNote(note)];
      hits = Hits(noted.x, noted.y, 0u);
    } else if !nextHits() {
      break;
    }
    while hits.mask != 0u {
      let position = takeHit();
      let index = indexAt(position);
      if !isLeftOut(index) {
        indices[place] = select(index, position, ENTRIES);
#if ENTRIES
        distances[place] = bitcast<u32>(fineKey(position));
#else
#if DISTANCES
        distances[place] = distanceTo(position, fineKey(position));
#endif
#endif
        place++;
      }
    }
  }
}
