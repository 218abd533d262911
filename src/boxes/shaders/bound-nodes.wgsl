// Finds the boxes of one level of the tree, from the level below. One invocation per node.
#include "../../gpu/shaders/shared/items.wgsl"

var<storage, read_write> nodes: array<vec4u>;

@compute @workgroup_size(GROUP_SIZE)
fn main(invocation: Invocation) {
  let item = itemIndex(invocation);
  if item >= items.count {
    return;
  }
  let node = items.count + item;
  nodes[2u * node] = min(nodes[4u * node], nodes[4u * node + 2u]);
  nodes[2u * node + 1u] = max(nodes[4u * node + 1u], nodes[4u * node + 3u]);
}
