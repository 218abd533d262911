// Copies the values at which the mask in `cells` is foreground, and writes 0 for the others.
// One invocation per word of the values.
#include "../../../gpu/shaders/shared/items.wgsl"
#include "../../../gpu/shaders/shared/mask-rule.wgsl"

struct Sizes {
  valueBytes: u32,
}
var<uniform> sizes: Sizes;
var<storage> values: array<u32>;
var<storage, read_write> kept: array<u32>;

@compute @workgroup_size(GROUP_SIZE)
fn main(invocation: Invocation) {
  let item = itemIndex(invocation);
  if item >= items.count {
    return;
  }
  let bytes = min(sizes.valueBytes, 4u);
  var word = values[item];
  for (var byte = 0u; byte < 4u; byte += bytes) {
    if !isForeground(cellAt((4u * item + byte) >> firstTrailingBit(sizes.valueBytes))) {
      word = insertBits(word, 0u, 8u * byte, 8u * bytes);
    }
  }
  kept[item] = word;
}
