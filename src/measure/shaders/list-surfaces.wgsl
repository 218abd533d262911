// Lists the key and the cell of each surface cell, or with CORNERS of each voxel that does not lie
// between two others of its key in any of the 13 directions. One workgroup per tile.
#include "shared/box.wgsl"
#include "shared/list.wgsl"

#if CORNERS
#include "shared/rows.wgsl"

// Only one in 2 to the power `sampleBits` is listed. With rows, only those that may end a longer pair than is known.
struct Sieve {
  spacing: vec3f,
  sampleBits: u32,
}
var<uniform> sieve: Sieve;
// For each row: the low corner of its box, and the high one with the float32 of the known square.
var<storage> boxes: array<vec4u>;

fn passesSieve(position: vec3u, key: u32) -> bool {
  if listing.count == 0u {
    return extractBits(dot(position, box.stride) * 0x9e3779b1u, 32u - sieve.sampleBits, sieve.sampleBits) == 0u;
  }
  let row = lastRowUpTo(key);
  let high = boxes[2u * row + 1u];
  let reach = vec3f(max(position - boxes[2u * row].xyz, high.xyz - position) + 1u) * sieve.spacing;
  return dot(reach, reach) >= bitcast<f32>(high.w);
}
#endif

fn differsAround(position: vec3u, step: vec3u, key: u32) -> bool {
  return firstAt(position - step) != key || firstAt(position + step) != key;
}

@compute @workgroup_size(GROUP_SIZE)
fn main(invocation: Invocation) {
  var position = laneStart(invocation);
  for (var left = laneRows(position); left > 0u; left--) {
    let key = firstAt(position);
    if key != box.firstBlank {
#if CORNERS
      var isCorner = differsAround(position, vec3u(0u, 0u, 1u), key);
      for (var direction = 0u; isCorner && direction < 12u; direction++) {
        isCorner = differsAround(position, vec3u(direction / 9u, direction / 3u % 3u, direction % 3u) - vec3u(1u), key);
      }
      if isCorner && passesSieve(position, key) {
        listPair(vec2u(key, dot(position, box.stride)));
      }
#else
      let inPlane = differsAround(position, vec3u(0u, 0u, 1u), key) || differsAround(position, vec3u(0u, 1u, 0u), key);
      if inPlane || differsAround(position, vec3u(box.isVolume, 0u, 0u), key) {
        listPair(vec2u(key, dot(position, box.stride)));
      }
#endif
    }
    position[1]++;
  }
}
