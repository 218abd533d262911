// Estimates how many columns along z painting the balls would visit. One workgroup, with a sum for each lane.
#include "../../gpu/shaders/shared/dispatch.wgsl"

struct Sections {
  // The grid's height and width, and a ball's diameter along them for each unit of its root.
  size: vec2f,
  stretch: vec2f,
  count: u32,
  // Every so many balls stand for the rest.
  step: u32,
}
var<uniform> sections: Sections;
var<storage> balls: array<vec2u>;
var<storage, read_write> sums: array<f32>;

@compute @workgroup_size(GROUP_SIZE)
fn main(@builtin(local_invocation_index) lane: u32) {
  var sum = 0.0;
  for (var ball = lane * sections.step; ball < sections.count; ball += GROUP_SIZE * sections.step) {
    let sides = min(sqrt(f32(balls[ball].y)) * sections.stretch, sections.size);
    sum += sides.x * sides.y;
  }
  sums[lane] = sum;
}
