// Adds a flag to the links of the foreground, or starts them with it.
#include "../../gpu/shaders/shared/mask-rule.wgsl"
#include "../../gpu/shaders/shared/items.wgsl"
#include "shared/flags.wgsl"

struct Flagging {
  flag: u32,
  clears: u32,
  lifts: u32,
}
var<uniform> flagging: Flagging;
var<storage, read_write> links: array<u32>;

@compute @workgroup_size(GROUP_SIZE)
fn main(invocation: Invocation) {
  let cell = itemIndex(invocation);
  if cell >= items.count {
    return;
  }
  let added = select(0u, flagging.flag, isForeground(cellAt(cell)));
  if flagging.clears != 0u {
    links[cell] = added;
  } else if added != 0u {
    links[cell] = (links[cell] & ~flagging.lifts) | added;
  }
}
