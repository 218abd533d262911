// Moves each smoothed vertex outward by its part's shift, and writes its position. One invocation per vertex.
#include "shared/parts.wgsl"

var<storage> shifts: array<i32>;
var<storage, read_write> positions: array<f32>;

@compute @workgroup_size(GROUP_SIZE)
fn main(invocation: Invocation) {
  let vertex = itemIndex(invocation);
  if vertex >= items.count {
    return;
  }
  let place = vec3f(movedOutward(smoothed[vertex], shifts[partOf(vertex)])) * parts.spacing;
  for (var axis = 0u; axis < 3u; axis++) {
    positions[3u * vertex + axis] = place[axis];
  }
}
