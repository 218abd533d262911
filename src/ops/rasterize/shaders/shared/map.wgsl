// `../../plan.ts` says what a cell's totals hold. A key's first word is its higher one, and never 0.
#include "../../../../gpu/shaders/shared/items.wgsl"
#include "../../../../gpu/shaders/shared/totals.wgsl"
#include "../../../../points/shaders/shared/cell-number.wgsl"

struct Map {
  // The first cell's number along each axis, as float64.
  first: vec4u,
  shifts: vec4u,
  cellSize: vec2u,
  width: u32,
  height: u32,
  take: u32,
  // Whether the map is of float64.
  isWide: u32,
  totalWords: u32,
  leastField: u32,
  isSecondPass: u32,
}
var<uniform> map: Map;

const MIN = 0u;
const MEAN = 2u;
const COUNT = 3u;

// The exponent field that a cell's mean counts in.
fn fieldAt(at: u32) -> u32 {
  return max(atomicLoad(&totals[at + 1u]), map.leastField);
}
