// Writes the key of each sorted pair, and where each row's key starts among them. One invocation per pair.
#include "../../gpu/shaders/shared/items.wgsl"
#include "shared/rows.wgsl"

var<storage> pairs: array<vec2u>;
var<storage, read_write> owners: array<u32>;
var<storage, read_write> starts: array<u32>;

@compute @workgroup_size(GROUP_SIZE)
fn main(invocation: Invocation) {
  let item = itemIndex(invocation);
  if item >= items.count {
    return;
  }
  let key = pairs[item].x;
  owners[item] = key;
  if item == 0u || key != pairs[max(item, 1u) - 1u].x {
    starts[lastRowUpTo(key)] = item;
  }
}
