// Counts each vertex's neighbours, which are the corners that follow it. Once the counts have been scanned,
// a second dispatch lists them, and leaves each vertex's end in `neighbourEnds`. One invocation per corner.
#include "../../gpu/shaders/shared/items.wgsl"

struct Listing {
  writes: u32,
}
var<uniform> listing: Listing;
var<storage> indices: array<u32>;
var<storage, read_write> neighbourEnds: array<atomic<u32>>;
var<storage, read_write> neighbours: array<u32>;

@compute @workgroup_size(GROUP_SIZE)
fn main(invocation: Invocation) {
  let corner = itemIndex(invocation);
  if corner >= items.count {
    return;
  }
  let place = atomicAdd(&neighbourEnds[indices[corner]], 1u);
  if listing.writes != 0u {
    neighbours[place] = indices[select(corner + 1u, corner - 2u, corner % 3u == 2u)];
  }
}
