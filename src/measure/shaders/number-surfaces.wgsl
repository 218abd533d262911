// Turns each listed key and cell into the cell and the key's row. One invocation per pair.
#include "../../gpu/shaders/shared/items.wgsl"
#include "shared/rows.wgsl"

var<storage, read_write> listed: array<vec2u>;

@compute @workgroup_size(GROUP_SIZE)
fn main(invocation: Invocation) {
  let item = itemIndex(invocation);
  if item < items.count {
    listed[item] = vec2u(listed[item].y, lastRowUpTo(listed[item].x));
  }
}
