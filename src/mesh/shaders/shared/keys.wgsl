// What tells the two sides of a surface apart: with LABELS each voxel's key, and else its bit.
#include "rows.wgsl"
#include "../../../gpu/shaders/shared/order-keys.wgsl"

#if LABELS
fn keyAt(voxel: vec3u) -> u32 {
  let index = indexOf(voxel);
  if index == NONE {
    return 0u;
  }
  if FLOAT {
    return u32(bitcast<f32>(singleBits(cellAsDouble(cellAt(index)), 0)));
  }
  return rawCell(index).x;
}
#else
var<storage> insideBits: array<u32>;

fn keyAt(voxel: vec3u) -> u32 {
  return (insideBits[(voxel.z * grid.height + voxel.y) * grid.rowWords + voxel.x / 32u] >> (voxel.x % 32u)) & 1u;
}
#endif
