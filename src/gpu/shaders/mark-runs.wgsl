// Sets a bit for each word that differs from the one before it, and for the first. One invocation
// per mask of 32 bits.
#include "shared/items.wgsl"

struct Source {
  count: u32,
}
var<uniform> source: Source;
var<storage> words: array<u32>;
var<storage, read_write> masks: array<u32>;

@compute @workgroup_size(GROUP_SIZE)
fn main(invocation: Invocation) {
  let item = itemIndex(invocation);
  if item >= items.count {
    return;
  }
  var before = words[max(32u * item, 1u) - 1u];
  var mask = u32(item == 0u);
  for (var bit = 0u; bit < 32u; bit++) {
    let word = words[min(32u * item + bit, source.count - 1u)];
    mask |= u32(word != before) << bit;
    before = word;
  }
  masks[item] = mask;
}
