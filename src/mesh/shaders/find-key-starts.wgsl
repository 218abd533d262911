// Finds where each key starts among sorted pairs. One invocation per key.
#include "../../gpu/shaders/shared/items.wgsl"

struct List {
  length: u32,
}
var<uniform> list: List;
var<storage> pairs: array<vec2u>;
var<storage, read_write> starts: array<u32>;

@compute @workgroup_size(GROUP_SIZE)
fn main(invocation: Invocation) {
  let key = itemIndex(invocation);
  if key >= items.count {
    return;
  }
  var before = 0u;
  for (var step = 1u << firstLeadingBit(list.length | 1u); step > 0u; step /= 2u) {
    if before + step <= list.length && pairs[before + step - 1u].x < key {
      before += step;
    }
  }
  starts[key] = before;
}
