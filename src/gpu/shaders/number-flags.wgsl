// Turns each flag that is 1 into its number among the flags, from 1, given their prefix sums.
#include "shared/items.wgsl"

var<storage> ranks: array<u32>;
var<storage, read_write> flags: array<u32>;

@compute @workgroup_size(GROUP_SIZE)
fn main(invocation: Invocation) {
  let item = itemIndex(invocation);
  if item < items.count {
    flags[item] *= ranks[item] + 1u;
  }
}
