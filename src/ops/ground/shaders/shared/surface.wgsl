// A raster of heights, in steps. `../filter.ts` says what each pass over one does.
#include "../../../../gpu/shaders/shared/items.wgsl"

struct Raster {
  size: vec2i,
  setting: i32,
}
var<uniform> raster: Raster;
var<storage> source: array<i32>;

const EMPTY = -1;
const STEPS_ACROSS = 256;
const STEPS_UP = 1024;
const PIT_REACH = 3;

fn placeOf(cell: u32, size: vec2i) -> vec2i {
  return vec2i(vec2u(cell % u32(size.x), cell / u32(size.x)));
}

// The edge's cells stand for those beyond it.
fn cellAt(place: vec2i, size: vec2i) -> i32 {
  let inside = clamp(place, vec2i(), size - 1);
  return inside.y * size.x + inside.x;
}

fn sourceAt(place: vec2i) -> i32 {
  return source[cellAt(place, raster.size)];
}

// In two parts, so that no product overflows.
fn between(a: i32, b: i32, steps: i32) -> i32 {
  return a + ((b - a) >> 8u) * steps + ((((b - a) & 255) * steps) >> 8u);
}

// The four cells whose centres are nearest to a place that is given in steps.
fn cornersOf(steps: vec2i, size: vec2i) -> vec4i {
  let first = (steps - STEPS_ACROSS / 2) >> vec2u(8u);
  return vec4i(cellAt(first, size), cellAt(first + vec2i(1, 0), size), cellAt(first + vec2i(0, 1), size), cellAt(first + 1, size));
}

fn heightAmong(heights: vec4i, steps: vec2i) -> i32 {
  let part = (steps - STEPS_ACROSS / 2) & vec2i(255);
  return between(between(heights.x, heights.y, part.x), between(heights.z, heights.w, part.x), part.y);
}
