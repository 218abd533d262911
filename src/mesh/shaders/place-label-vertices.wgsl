// Writes the labels' vertices in the order of their sorted pairs, after those of the background, and tells
// each end of an edge its vertex. One invocation per vertex.
#include "shared/vertices.wgsl"

struct List {
  first: u32,
}
var<uniform> list: List;
var<storage> pairs: array<vec2u>;
var<storage> edges: array<vec2u>;
var<storage, read_write> edgeVertices: array<u32>;

@compute @workgroup_size(GROUP_SIZE)
fn main(invocation: Invocation) {
  let vertex = itemIndex(invocation);
  if vertex >= items.count {
    return;
  }
  let end = pairs[list.first + vertex].y;
  let edge = edges[end / 2u];
  let axis = edge.y % 4u;
  let voxel = vec3u(edge.y / 4u, firstVoxelOf(edge.x, 0u).yz);
  edgeVertices[end] = vertex;
  storeVertex(vertex, placeOf(voxel) + 0.5 * vec3f(stepAlong(axis)), axis, end % 2u == 0u);
}
