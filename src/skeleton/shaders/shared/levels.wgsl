// Compares pixels with the round's level, by one page of their distances.
#include "tiles.wgsl"
#include "../../../gpu/shaders/shared/bits.wgsl"

struct Page {
  // In pixels.
  gridSize: vec3u,
  first: u32,
  level: f32,
}
var<uniform> page: Page;
var<storage> distances: array<f32>;

// Those of a word's pixels that this page does not show to lie too deep.
fn withoutDeep(place: vec3u, pixels: u32) -> u32 {
  let first = indexIn(page.gridSize, (place + block.origin) * vec3u(1u, 1u, 32u)) - page.first;
  var deep = 0u;
  for (var bits = pixels; bits != 0u; bits = withoutLowestBit(bits)) {
    let bit = lowestBit(bits);
    if first + bit < arrayLength(&distances) {
      deep |= u32(distances[first + bit] > page.level) << bit;
    }
  }
  return pixels & ~deep;
}
