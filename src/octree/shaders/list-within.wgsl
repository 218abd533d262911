// Lists the points within each query's radius as the walk meets them, with DISTANCES or without.
#include "shared/hits.wgsl"
#include "shared/rows.wgsl"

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
  while place < places.x + places.y && nextHits() {
    while hits.mask != 0u {
      let position = takeHit();
      let index = indexAt(position);
      if !isLeftOut(index) {
        indices[place] = index;
#if DISTANCES
        distances[place] = distanceTo(position, fineKey(position));
#endif
        place++;
      }
    }
  }
}
