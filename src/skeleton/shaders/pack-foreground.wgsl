// Sets the bits of the pixels whose distance is above 0, for a span of words and one page of
// distances. One invocation per word.
#include "shared/word-span.wgsl"

var<storage> distances: array<vec4u>;
var<storage, read_write> remaining: array<u32>;

@compute @workgroup_size(GROUP_SIZE)
fn main(invocation: Invocation) {
  let item = itemIndex(invocation);
  if item >= items.count {
    return;
  }
  let first = firstPixelOf(item);
  var bits = 0u;
  // The word's pixels lie in nine vectors at most.
  for (var quad = 0u; quad < 9u; quad++) {
    let at = (first + 4u * quad) / 4u;
    if at < arrayLength(&distances) {
      let four = dot(vec4u(distances[at] != vec4u()), vec4u(1u, 2u, 4u, 8u));
      let place = i32(4u * quad) - i32(first % 4u);
      let moved = select(four << (u32(place) & 31u), four >> (first % 4u), quad == 0u);
      bits |= select(0u, moved, place < 32);
    }
  }
  remaining[item] |= bits & (NONE >> (32u - min(span.width - firstColumnOf(item), 32u)));
}
