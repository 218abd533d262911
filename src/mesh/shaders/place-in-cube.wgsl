// Writes the place of each point, and pairs the point with its key along the curve. For directions, whose
// origin is 0, it writes unit vectors. One invocation per point.
#include "shared/cube.wgsl"
#include "shared/curve.wgsl"
#include "../../points/shaders/shared/cloud.wgsl"

struct Placing {
  areDirections: u32,
}
var<uniform> placing: Placing;
var<storage, read_write> places: array<vec4f>;
var<storage, read_write> pairs: array<vec2u>;

// 2^56, so that no square overflows.
const FARTHEST_BITS = 0x5b800000u;

fn scaled(point: Exact, origin: Exact, exponent: i32) -> vec3f {
  var place = vec3f();
  for (var axis = 0u; axis < 3u; axis++) {
    let bits = singleBits(doubleAdd(axisOf(point, axis), negated(axisOf(origin, axis))), exponent);
    place = vec3f(place.yz, bitcast<f32>(min(bits & ~SIGN_BIT, FARTHEST_BITS) | (bits & SIGN_BIT)));
  }
  return place;
}

@compute @workgroup_size(GROUP_SIZE)
fn main(invocation: Invocation) {
  let item = itemIndex(invocation);
  if item >= items.count {
    return;
  }
  let point = givenPoint(item);
  let largest = i32(max(max(fieldOf(point.xy.xy), fieldOf(point.xy.zw)), fieldOf(point.z)));
  let isDirection = placing.areDirections != 0u;
  let origin = Exact(select(cube.originXy, vec4u(), isDirection), select(cube.originZ, vec2u(), isDirection));
  var place = vec4f();
  if isFinitePoint(point) && (largest > 0 || !isDirection) {
    let vector = scaled(point, origin, select(cube.exponent, largest - 1023, isDirection));
    place = vec4f(select(vector, normalize(vector), isDirection), 1.0);
  }
  places[item] = place;
  if !isDirection {
    pairs[item] = vec2u(hilbertKey(place.xyz) >> (30u - KEY_BITS), item);
  }
}
