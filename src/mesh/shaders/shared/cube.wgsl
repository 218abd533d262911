// A tree's cube, whose side is 2^exponent. A place is a point in its coordinates, from 0 to 1 and rounded
// toward 0, so that it lies in the same step of the lattice as the point does. Its fourth lane is 0 if the
// point is not finite.
#include "../../../gpu/shaders/shared/items.wgsl"

struct Cube {
  originXy: vec4u,
  originZ: vec2u,
  exponent: i32,
  leaves: u32,
  triangleCount: u32,
}
var<uniform> cube: Cube;

const STEPS = 0x1p24f;
const STEP = 0x1p-24f;

fn stepsOf(place: vec4f) -> vec3f {
  return floor(place.xyz * STEPS);
}

// A point of the lattice stands for the middle of its step.
fn pointAt(place: vec4f) -> vec3f {
  return place.xyz - 0.5 * STEP;
}
