// The parts of a smoothed surface, by the offsets of their vertices or of their triangles.
#include "../../../gpu/shaders/shared/items.wgsl"

struct Parts {
  spacing: vec3f,
  count: u32,
  samples: u32,
}
var<uniform> parts: Parts;
var<storage> offsets: array<u32>;
var<storage> smoothed: array<vec4i>;

fn partOf(item: u32) -> u32 {
  var part = 0u;
  for (var step = 1u << firstLeadingBit(parts.count); step > 0u; step /= 2u) {
    if part + step < parts.count && offsets[part + step] <= item {
      part += step;
    }
  }
  return part;
}

fn movedOutward(vertex: vec4i, shift: i32) -> vec3i {
  return vertex.xyz + shift * sign(vertex.w) * vec3i(vec3i(abs(vertex.w)) == vec3i(1, 2, 3));
}
