// Copies the bits of the listed pixels that lie in one page of a grid, as two words each.
#include "../../gpu/shaders/shared/items.wgsl"
#include "../../gpu/shaders/shared/cells.wgsl"

struct Page {
  first: u32,
}
var<uniform> page: Page;
var<storage> pixels: array<u32>;
var<storage, read_write> values: array<vec2u>;

@compute @workgroup_size(GROUP_SIZE)
fn main(invocation: Invocation) {
  let item = itemIndex(invocation);
  if item >= items.count {
    return;
  }
  let pixel = pixels[item] - page.first;
  if pixel / CHUNK_CELLS < arrayLength(&cells) {
    values[item] = rawCell(pixel);
  }
}
