// Lists the x and y of the finite points that lie outside an `Interior` of `idw/hull.ts`, in any
// order. All are counted, also those for which the list has no room.
#include "../../gpu/shaders/shared/items.wgsl"
#include "shared/cloud.wgsl"

struct Interior {
  corner: vec4u,
  // For offsets in units of 2^exponent.
  scales: vec2f,
  exponent: i32,
  strips: u32,
  room: u32,
}
var<uniform> interior: Interior;
var<storage> limits: array<vec2f>;
var<storage, read_write> total: atomic<u32>;
var<storage, read_write> places: array<vec4u>;

@compute @workgroup_size(GROUP_SIZE)
fn main(invocation: Invocation) {
  let index = itemIndex(invocation);
  if index >= items.count || !isFinitePoint(givenPoint(index)) {
    return;
  }
  let point = givenPoint(index);
  let steps = offsetBetween(point, Exact(interior.corner, point.z), interior.exponent).xy * interior.scales;
  let span = limits[u32(clamp(steps.y, 0.0, f32(interior.strips - 1u)))];
  if steps.x > span.x && steps.x < span.y {
    return;
  }
  let place = atomicAdd(&total, 1u);
  if place < interior.room {
    places[place] = point.xy;
  }
}
