// Writes the centres of some pixels of a map as float64, and NaN for those that keep their value.
#include "../../gpu/shaders/shared/items.wgsl"
#include "shared/exact.wgsl"

struct Pixels {
  // Along x and y: the number of the first pixel plus a half, a pixel's side, and the shift.
  firsts: vec4u,
  sides: vec4u,
  shifts: vec4u,
  first: u32,
  width: u32,
  isWide: u32,
  takesAll: u32,
}
var<uniform> pixels: Pixels;
var<storage> values: array<u32>;
// The columns of each row that lie in the hull.
var<storage> spans: array<vec2u>;
var<storage, read_write> places: array<vec4u>;

// The twin of `centreOf` in `lattice.ts`.
fn centreOf(pixel: u32, first: Double, side: Double, shift: Double) -> Double {
  return doubleAdd(doubleMultiply(doubleAdd(first, doubleOfWide(Wide(pixel, 0u))), side), shift);
}

@compute @workgroup_size(GROUP_SIZE)
fn main(invocation: Invocation) {
  let row = itemIndex(invocation);
  if row >= items.count {
    return;
  }
  let pixel = pixels.first + row;
  let place = vec2u(pixel % pixels.width, pixel / pixels.width);
  let isEmpty = values[(pixel << pixels.isWide) + pixels.isWide] == select(SINGLE_NAN, DOUBLE_NAN.y, pixels.isWide != 0u);
  let isInside = place.x >= spans[place.y].x && place.x < spans[place.y].y;
  var centre = vec4u(DOUBLE_NAN, DOUBLE_NAN);
  if select(pixels.takesAll != 0u, isInside, isEmpty) {
    centre = vec4u(
      centreOf(place.x, pixels.firsts.xy, pixels.sides.xy, pixels.shifts.xy),
      centreOf(place.y, pixels.firsts.zw, pixels.sides.zw, pixels.shifts.zw),
    );
  }
  places[row] = centre;
}
