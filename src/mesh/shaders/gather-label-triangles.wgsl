// Writes the labels' triangles in the order of their sorted pairs. One invocation per corner.
#include "../../gpu/shaders/shared/items.wgsl"

var<storage> pairs: array<vec2u>;
var<storage> corners: array<u32>;
var<storage> edgeVertices: array<u32>;
var<storage, read_write> indices: array<u32>;

@compute @workgroup_size(GROUP_SIZE)
fn main(invocation: Invocation) {
  let corner = itemIndex(invocation);
  if corner < items.count {
    indices[corner] = edgeVertices[corners[3u * pairs[corner / 3u].y + corner % 3u]];
  }
}
