// Writes each point's voxel as three float64 numbers, which no voxel size can overflow.
#include "../../../gpu/shaders/shared/items.wgsl"
#include "../../../points/shaders/shared/cell-number.wgsl"

struct Voxels {
  size: vec2u,
}
var<uniform> voxels: Voxels;
var<storage, read_write> keys: array<Double>;

@compute @workgroup_size(GROUP_SIZE)
fn main(invocation: Invocation) {
  let number = itemIndex(invocation);
  if number < items.count {
    keys[number] = cellNumber(coordinateAt(number / 3u, number % 3u), voxels.size);
  }
}
