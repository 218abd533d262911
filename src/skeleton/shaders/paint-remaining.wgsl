// Writes a 1 into a cleared mask of bytes for each bit, for a span of words and one page of the mask.
// One invocation per word.
#include "shared/word-span.wgsl"
#include "../../gpu/shaders/shared/bits.wgsl"
#include "shared/mask-bytes.wgsl"

var<storage> remaining: array<u32>;

@compute @workgroup_size(GROUP_SIZE)
fn main(invocation: Invocation) {
  let item = itemIndex(invocation);
  if item >= items.count {
    return;
  }
  let first = firstPixelOf(item);
  for (var bits = remaining[item]; bits != 0u; bits = withoutLowestBit(bits)) {
    setPixel(first + lowestBit(bits));
  }
}
