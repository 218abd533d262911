// A point's steps along an axis are (coordinate - corner) × scale in float64, rounded down.
#include "cloud.wgsl"

struct Lattice {
  cornerXy: vec4u,
  cornerZ: vec2u,
  scaleAcross: vec2u,
  scaleUp: vec2u,
}
var<uniform> lattice: Lattice;

fn stepsAlong(point: Exact, axis: u32) -> u32 {
  let corner = axisOf(Exact(lattice.cornerXy, lattice.cornerZ), axis);
  let scale = select(lattice.scaleAcross, lattice.scaleUp, axis == 2u);
  return wholeOf(doubleMultiply(doubleAdd(axisOf(point, axis), negated(corner)), scale));
}

fn stepsOf(point: Exact) -> vec3u {
  var steps = vec3u();
  for (var axis = 0u; axis < 3u; axis++) {
    steps = vec3u(steps.yz, stepsAlong(point, axis));
  }
  return steps;
}
