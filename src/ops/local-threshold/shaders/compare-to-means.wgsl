// Writes a byte for each pixel: 1 where its value, as float32, is above its mean plus an offset, which
// are added as float64. One invocation per four pixels.
#include "../../../gpu/shaders/shared/items.wgsl"
#include "../../../filter/shaders/shared/singles.wgsl"

struct Above {
  offset: vec2u,
}
var<uniform> above: Above;
var<storage> means: array<vec4u>;
var<storage, read_write> mask: array<u32>;

fn singleAt(pixel: u32) -> u32 {
  let value = rawCell(pixel);
  if CELL_BYTES <= 2u {
    return bitcast<u32>(f32(i32((value.x ^ order.sign.x) - order.sign.x)));
  }
  return cellAsSingle(value);
}

@compute @workgroup_size(GROUP_SIZE)
fn main(invocation: Invocation) {
  let item = itemIndex(invocation);
  if item >= items.count {
    return;
  }
  var word = 0u;
  for (var at = 0u; at < 4u; at++) {
    let value = singleAt(4u * item + at);
    let threshold = doubleAdd(doubleOfSingle(means[item][at]), above.offset);
    word |= u32(isFiniteSingle(value) && doubleLess(threshold, doubleOfSingle(value))) << (8u * at);
  }
  mask[item] = word;
}
