// Finds and counts the edges whose ends differ. One invocation per word of voxels.
#include "shared/keys.wgsl"

var<storage, read_write> cuts: array<u32>;
var<storage, read_write> edgeStarts: array<u32>;

fn cutsOf(item: u32, first: vec3u) -> vec3u {
  var found = vec3u();
#if LABELS
  var own = keyAt(first);
  for (var bit = 0u; bit < 32u; bit++) {
    let voxel = first + vec3u(bit, 0u, 0u);
    let next = vec3u(keyAt(voxel + stepAlong(0u)), keyAt(voxel + stepAlong(1u)), keyAt(voxel + stepAlong(2u)));
    found |= vec3u(next != vec3u(own)) << vec3u(bit);
    own = next.x;
  }
#else
  // At the grid's end a word is compared with itself, which cuts nothing.
  let hasNext = first + vec3u(32u, 1u, 1u) < sizeOfGrid();
  let next = item + select(vec3u(), vec3u(1u, grid.rowWords, grid.rowWords * grid.height), hasNext);
  let own = insideBits[item];
  found = vec3u(own) ^ vec3u((own >> 1u) | (insideBits[next.x] << 31u), insideBits[next.y], insideBits[next.z]);
  found.x &= withNext(first.x / 32u);
#endif
  return found;
}

@compute @workgroup_size(GROUP_SIZE)
fn main(invocation: Invocation) {
  let item = itemIndex(invocation);
  if item >= items.count {
    return;
  }
  let row = item / grid.rowWords;
  let word = item % grid.rowWords;
  let found = cutsOf(item, firstVoxelOf(row, word));
  for (var axis = 0u; axis < 3u; axis++) {
    cuts[cutWord(row, axis, word)] = found[axis];
    edgeStarts[cutWord(row, axis, word)] = countOneBits(found[axis]);
  }
}
