// Counts the points in each voxel of one page of the grid. One invocation per point.
#include "../../gpu/shaders/shared/items.wgsl"
#include "../../points/shaders/shared/cloud.wgsl"

struct Voxels {
  firstXy: vec4u,
  firstZ: vec2u,
  side: vec2u,
  size: vec3u,
  pageStart: u32,
}
var<uniform> voxels: Voxels;
var<storage, read_write> counts: array<atomic<u32>>;

@compute @workgroup_size(GROUP_SIZE)
fn main(invocation: Invocation) {
  let item = itemIndex(invocation);
  if item >= items.count {
    return;
  }
  let point = givenPoint(item);
  var voxel = vec3u();
  for (var axis = 0u; axis < 3u; axis++) {
    let number = doubleFloor(doubleDivide(axisOf(point, axis), voxels.side));
    let first = axisOf(Exact(voxels.firstXy, voxels.firstZ), axis);
    voxel = vec3u(voxel.yz, wholeOf(doubleAdd(number, negated(first))));
  }
  let at = (voxel.z * voxels.size.y + voxel.y) * voxels.size.x + voxel.x - voxels.pageStart;
  if isFinitePoint(point) && all(voxel < voxels.size) && at < arrayLength(&counts) {
    atomicAdd(&counts[at], 1u);
  }
}
