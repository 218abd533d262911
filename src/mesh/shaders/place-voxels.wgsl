// Makes queries of a span of voxels, which are near each other as they are. One invocation per voxel.
#include "../../gpu/shaders/shared/items.wgsl"

struct Span {
  first: u32,
  width: u32,
  height: u32,
}
var<uniform> span: Span;
// The places of the centres along x, then along y, and then along z.
var<storage> centres: array<f32>;
var<storage, read_write> places: array<vec4f>;
var<storage, read_write> pairs: array<vec2u>;

@compute @workgroup_size(GROUP_SIZE)
fn main(invocation: Invocation) {
  let item = itemIndex(invocation);
  if item >= items.count {
    return;
  }
  let voxel = span.first + item;
  let row = voxel / span.width;
  let y = centres[span.width + row % span.height];
  places[item] = vec4f(centres[voxel % span.width], y, centres[span.width + span.height + row / span.height], 1.0);
  pairs[item] = vec2u(0u, item);
}
