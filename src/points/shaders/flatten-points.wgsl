// Writes the x and y of some points as float64, and a flag for each. A point that is not finite, or
// not chosen, gets NaN and 0.
#include "../../gpu/shaders/shared/items.wgsl"
#include "shared/cloud.wgsl"

struct Flattening {
  first: u32,
  hasChosen: u32,
}
var<uniform> flattening: Flattening;
// A byte for each point.
var<storage> chosen: array<u32>;
var<storage, read_write> places: array<vec4u>;
var<storage, read_write> flags: array<u32>;

@compute @workgroup_size(GROUP_SIZE)
fn main(invocation: Invocation) {
  let row = itemIndex(invocation);
  if row >= items.count {
    return;
  }
  let index = flattening.first + row;
  let point = givenPoint(index);
  var isKept = isFinitePoint(point);
  if flattening.hasChosen != 0u {
    isKept = isKept && ((chosen[index / 4u] >> (8u * (index % 4u))) & 255u) != 0u;
  }
  places[row] = select(vec4u(DOUBLE_NAN, DOUBLE_NAN), point.xy, isKept);
  flags[row] = u32(isKept);
}
