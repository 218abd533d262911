// A point in float64, and the arithmetic that defines every answer.
#include "../../../gpu/shaders/shared/double.wgsl"

struct Exact {
  xy: vec4u,
  z: Double,
}

const SINGLE_NAN = 0x7fc00000u;
const DOUBLE_NAN = Double(0u, 0x7ff80000u);

// A rough coordinate is cut off here, so that no sum of squares overflows.
const FARTHEST = 0x1p61f;

fn axisOf(point: Exact, axis: u32) -> Double {
  return select(select(point.xy.xy, point.xy.zw, axis == 1u), point.z, axis == 2u);
}

// Three calls in turn make a point of x, y and z.
fn shiftedIn(point: Exact, coordinate: Double) -> Exact {
  return Exact(vec4u(point.xy.zw, point.z), coordinate);
}

fn exactSquared(a: Exact, b: Exact) -> Double {
  var sum = Double();
  for (var axis = 0u; axis < 3u; axis++) {
    let apart = doubleAdd(axisOf(a, axis), negated(axisOf(b, axis)));
    sum = doubleAdd(sum, doubleMultiply(apart, apart));
  }
  return sum;
}

// (a - b) / 2^exponent to float32's precision. Its size is kept from 2^-60 to FARTHEST, unless it is 0.
fn differenceOf(a: Double, b: Double, exponent: i32) -> f32 {
  let unit = i32(fieldOf(a)) - 1075 - exponent;
  if (a.y ^ b.y) < 0x100000u && unit >= -60 && unit <= 8 {
    // Within one binade, bit patterns subtract as their values do.
    let units = wideSubtract(a, b);
    let signedUnit = bitcast<f32>((a.y & SIGN_BIT) | (u32(unit + 127) << 23u));
    return (f32(i32(units.y + (units.x >> 31u))) * 0x1p32f + f32(i32(units.x))) * signedUnit;
  }
  let difference = doubleAdd(a, negated(b));
  let size = clamp(singleBits(magnitudeOf(difference), exponent), bitcast<u32>(0x1p-60f), bitcast<u32>(FARTHEST));
  return select(bitcast<f32>(size | (difference.y & SIGN_BIT)), 0.0, all(difference == Double()));
}

fn offsetBetween(a: Exact, b: Exact, exponent: i32) -> vec3f {
  var offset = vec3f();
  for (var axis = 0u; axis < 3u; axis++) {
    offset = vec3f(offset.yz, differenceOf(axisOf(a, axis), axisOf(b, axis), exponent));
  }
  return offset;
}

// The bits of the nearest float32, with ties to even.
fn nearestSingle(value: Double) -> u32 {
  return singleBits(wideAdd(value, Wide(0x0fffffffu + ((value.x >> 29u) & 1u), 0u)), 0);
}
