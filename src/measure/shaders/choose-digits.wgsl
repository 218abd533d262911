// Ends a round of `shared/selection.wgsl`. One invocation per region.
#include "../../gpu/shaders/shared/items.wgsl"
#include "../../gpu/shaders/shared/wide.wgsl"
#include "shared/selection.wgsl"

@compute @workgroup_size(GROUP_SIZE)
fn main(invocation: Invocation) {
  let row = itemIndex(invocation);
  if row >= items.count {
    return;
  }
  let areApart = any(selections[2u * row].prefix != selections[2u * row + 1u].prefix);
  for (var side = 0u; side < 2u; side++) {
    var own = selections[2u * row + side];
    let first = 16u * (2u * row + side * u32(areApart));
    if selecting.findsMiddle != 0u {
      for (var digit = 0u; digit < 16u; digit++) {
        own.total += atomicLoad(&counts[first + digit]);
      }
      own.rank = (own.total + side - 1u) / 2u;
    }
    var chosen = 0u;
    for (; chosen < 15u && own.rank >= atomicLoad(&counts[first + chosen]); chosen++) {
      own.rank -= atomicLoad(&counts[first + chosen]);
    }
    own.prefix = wideShiftLeft(own.prefix, 4u) | Wide(chosen, 0u);
    selections[2u * row + side] = own;
  }
}
