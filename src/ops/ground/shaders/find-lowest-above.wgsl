// As `find-lowest`, from the steps that it wrote, but only of the points above the heights in `source`.
#include "../../../gpu/shaders/shared/totals.wgsl"
#include "shared/surface.wgsl"

var<storage> steps: array<i32>;

@compute @workgroup_size(GROUP_SIZE)
fn main(invocation: Invocation) {
  let point = itemIndex(invocation);
  if point >= items.count || steps[3u * point] == EMPTY {
    return;
  }
  let cell = cellAt(vec2i(steps[3u * point], steps[3u * point + 1u]) >> vec2u(8u), raster.size);
  let up = steps[3u * point + 2u];
  if up > source[cell] {
    raiseTotal(u32(cell), ~u32(up));
  }
}
