// Lists the first word of each run, given the masks of `mark-runs` and their ranks. One invocation
// per mask.
#include "shared/items.wgsl"
#include "shared/bits.wgsl"

var<storage> words: array<u32>;
var<storage> masks: array<u32>;
var<storage> ranks: array<u32>;
var<storage> groupRanks: array<u32>;
var<storage, read_write> values: array<u32>;

@compute @workgroup_size(GROUP_SIZE)
fn main(invocation: Invocation) {
  let item = itemIndex(invocation);
  if item >= items.count {
    return;
  }
  var place = groupRanks[item / SCAN_ITEMS] + ranks[item];
  for (var mask = masks[item]; mask != 0u; mask = withoutLowestBit(mask)) {
    values[place] = words[32u * item + lowestBit(mask)];
    place++;
  }
}
