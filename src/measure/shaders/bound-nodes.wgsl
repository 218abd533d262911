// Finds the boxes of one level of the tree, from the level below. One invocation per node.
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
  if node < tree.leaves {
    low = min(nodes[4u * node], nodes[4u * node + 2u]);
    high = max(nodes[4u * node + 1u], nodes[4u * node + 3u]);
  } else {
    for (var point = item * LEAF_CELLS; point < min((item + 1u) * LEAF_CELLS, tree.pointCount); point++) {
      low = min(low, points[point]);
      high = max(high, points[point]);
    }
  }
  nodes[2u * node] = low;
  nodes[2u * node + 1u] = high;
}
