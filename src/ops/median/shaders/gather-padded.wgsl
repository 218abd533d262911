// Copies those pixels of a box that lie in one page of the grid into consecutive memory.
// One invocation per word of the copy.
#include "../../../gpu/shaders/shared/items.wgsl"
#include "shared/folding.wgsl"

struct Gathering {
  size: vec3u,
  pixelBytes: u32,
  pageStart: u32,
  pageLength: u32,
}
var<uniform> gathering: Gathering;
var<storage> page: array<u32>;
var<storage, read_write> padded: array<u32>;

@compute @workgroup_size(GROUP_SIZE)
fn main(invocation: Invocation) {
  let item = itemIndex(invocation);
  if item >= items.count {
    return;
  }
  let bytes = min(gathering.pixelBytes, 4u);
  var word = padded[item];
  for (var byte = 0u; byte < 4u; byte += bytes) {
    let pixel = (4u * item + byte) / gathering.pixelBytes;
    let row = pixel / gathering.size[2];
    let gridRow = folded(row / gathering.size[1], 0u) * folding.size[1] + folded(row % gathering.size[1], 1u);
    let inPage = gridRow * folding.size[2] + folded(pixel % gathering.size[2], 2u) - gathering.pageStart;
    if inPage < gathering.pageLength {
      let at = inPage * gathering.pixelBytes + (4u * item) % gathering.pixelBytes;
      word = insertBits(word, page[at / 4u] >> (8u * (at % 4u)), 8u * byte, 8u * bytes);
    }
  }
  padded[item] = word;
}
