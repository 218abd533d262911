// Writes a surface's vertices: three floats each, or for smoothing four whole numbers.
#include "rows.wgsl"

var<storage, read_write> vertices: array<u32>;

// `place` is in voxels. A vertex that is to be smoothed also keeps the signed axis, from 1, that points outward.
fn storeVertex(vertex: u32, place: vec3f, axis: u32, isLowInside: bool) {
  var words = bitcast<vec3u>(place * grid.spacing);
  var at = 3u * vertex;
  if grid.smooths != 0u {
    words = bitcast<vec3u>(vec3i(floor(place * f32(1u << SMOOTHING_BITS))));
    at = 4u * vertex;
    vertices[at + 3u] = select(~axis, axis + 1u, isLowInside);
  }
  vertices[at] = words.x;
  vertices[at + 1u] = words.y;
  vertices[at + 2u] = words.z;
}

fn placeOf(voxel: vec3u) -> vec3f {
  return vec3f(vec3i(voxel - grid.margin));
}
