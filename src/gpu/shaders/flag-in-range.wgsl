// Writes 1 for each word that lies in a range once it is masked, and 0 for the rest.
#include "shared/items.wgsl"

struct Range {
  least: u32,
  most: u32,
  mask: u32,
}
var<uniform> range: Range;
var<storage> values: array<u32>;
var<storage, read_write> flags: array<u32>;

@compute @workgroup_size(GROUP_SIZE)
fn main(invocation: Invocation) {
  let item = itemIndex(invocation);
  if item < items.count {
    let value = values[item] & range.mask;
    flags[item] = u32(value >= range.least && value <= range.most);
  }
}
