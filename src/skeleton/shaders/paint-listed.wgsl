// Writes a 1 into one page of a cleared mask of bytes for each listed pixel.
#include "../../gpu/shaders/shared/items.wgsl"
#include "shared/mask-bytes.wgsl"

struct Page {
  first: u32,
}
var<uniform> page: Page;
var<storage> pixels: array<u32>;

@compute @workgroup_size(GROUP_SIZE)
fn main(invocation: Invocation) {
  let item = itemIndex(invocation);
  if item < items.count {
    setPixel(pixels[item] - page.first);
  }
}
