// The leaf of the tree of boxes. A box bounds all four words of its pixels. One invocation per leaf.
#include "shared/tree.wgsl"

@compute @workgroup_size(GROUP_SIZE)
fn main(invocation: Invocation) {
  let item = itemIndex(invocation);
  if item >= items.count {
    return;
  }
  let node = items.count + item;
  var low = vec4u(0x7fffffffu);
  var high = vec4u();
  for (var point = item * LEAF_CELLS; point < min((item + 1u) * LEAF_CELLS, tree.pointCount); point++) {
    low = min(low, points[point]);
    high = max(high, points[point]);
  }
  nodes[2u * node] = low;
  nodes[2u * node + 1u] = high;
}
