// Sets the bit of each voxel that is inside. A word has eight invocations, so that neighbours read
// neighbouring values. `items` counts the words.
#include "shared/rows.wgsl"
#include "../../gpu/shaders/shared/mask-rule.wgsl"

var<storage, read_write> insideBits: array<u32>;
var<workgroup> words: array<atomic<u32>, GROUP_SIZE / 8u>;

@compute @workgroup_size(GROUP_SIZE)
fn main(invocation: Invocation) {
  let own = invocation.lane / 8u;
  let word = groupIndex(invocation.group) * (GROUP_SIZE / 8u) + own;
  let first = firstVoxelOf(word / grid.rowWords, word % grid.rowWords);
  var bits = 0u;
  for (var bit = invocation.lane % 8u; bit < 32u; bit += 8u) {
    let index = indexOf(first + vec3u(bit, 0u, 0u));
    if index != NONE && isForeground(cellAt(index)) {
      bits |= 1u << bit;
    }
  }
  atomicOr(&words[own], bits);
  workgroupBarrier();
  if invocation.lane % 8u == 0u && word < items.count {
    insideBits[word] = atomicLoad(&words[own]);
  }
}
