// Reads points as the caller gave them, float32 or DOUBLES. A 2D point has z = 0.
#include "exact.wgsl"

struct Cloud {
  firstWord: u32,
  strideWords: u32,
  dimensions: u32,
  // The index of the first point, where these are some of a larger cloud.
  firstIndex: u32,
}
var<uniform> cloud: Cloud;
var<storage> coordinates: array<u32>;

fn coordinateAt(point: u32, axis: u32) -> Double {
  if axis >= cloud.dimensions {
    return Double();
  }
  let word = cloud.firstWord + point * cloud.strideWords + axis * select(1u, 2u, DOUBLES);
  let bits = coordinates[word];
  if DOUBLES {
    let value = Double(bits, coordinates[word + 1u]);
    return select(value, Double(), all(magnitudeOf(value) == Double()));
  }
  let field = bits & SINGLE_INFINITY;
  let subnormal = doubleOf(bitcast<u32>(f32(bits & 0x7fffffu)) | (bits & SIGN_BIT), -149);
  return select(select(doubleOf(bits, 0), subnormal, field == 0u), DOUBLE_INFINITY, field == SINGLE_INFINITY);
}

fn givenPoint(point: u32) -> Exact {
  return Exact(vec4u(coordinateAt(point, 0u), coordinateAt(point, 1u)), coordinateAt(point, 2u));
}

fn isFinitePoint(point: Exact) -> bool {
  return max(max(fieldOf(point.xy.xy), fieldOf(point.xy.zw)), fieldOf(point.z)) < 0x7ffu;
}

// The whole part of a number from 0 to below 2^31, and all ones for any other.
fn wholeOf(value: Double) -> u32 {
  let digits = wideShiftRight(unpackDouble(value).mantissa, min(1075u - fieldOf(value), 63u));
  return select(digits.x, 0xffffffffu, value.y >= 0x41e00000u);
}
