// Replaces each point's label by its plane's rank in size.
#include "../../../gpu/shaders/shared/items.wgsl"

var<storage> numbers: array<u32>;
var<storage, read_write> labels: array<u32>;

@compute @workgroup_size(GROUP_SIZE)
fn main(invocation: Invocation) {
  let point = itemIndex(invocation);
  if point < items.count {
    labels[point] = numbers[labels[point]];
  }
}
