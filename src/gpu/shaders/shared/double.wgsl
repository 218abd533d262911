// Float64 in software, rounded to nearest even as on the host. No operand is NaN, and the only
// zero that comes out is +0.
#include "fixed-point.wgsl"

alias Double = Wide;

const SIGN_BIT = 0x80000000u;
const SINGLE_INFINITY = 0x7f800000u;
const DOUBLE_INFINITY = Double(0u, 0x7ff00000u);

fn fieldOf(value: Double) -> u32 {
  return (value.y >> 20u) & 0x7ffu;
}

fn negated(value: Double) -> Double {
  return Double(value.x, value.y ^ SIGN_BIT);
}

fn magnitudeOf(value: Double) -> Double {
  return Double(value.x, value.y & ~SIGN_BIT);
}

fn doubleLess(a: Double, b: Double) -> bool {
  return wideLess(select(negated(a), ~a, a.y >= SIGN_BIT), select(negated(b), ~b, b.y >= SIGN_BIT));
}

// The lowest bit stays set if any bit is lost.
fn shiftRightSticky(digits: Wide, bits: u32) -> Wide {
  let kept = wideShiftRight(digits, min(bits, 63u));
  return kept | Wide(u32(any(wideShiftLeft(kept, min(bits, 63u)) != digits)), 0u);
}

// The float64 nearest to `digits` times 2^(exponent - 1085).
fn roundDouble(negative: bool, exponent: i32, digits: Wide) -> Double {
  let zeros = wideLeadingZeros(digits);
  let field = exponent + 1 - i32(zeros);
  var aligned = wideShiftLeft(digits, zeros % 64u);
  if field < 1 {
    aligned = shiftRightSticky(aligned, u32(1 - field));
  }
  let kept = wideShiftRight(aligned, 11u);
  let roundsUp = (aligned.x & 0x7ffu) + (kept.x & 1u) > 0x400u;
  let finite = wideAdd(kept, Wide(u32(roundsUp), u32(max(field, 1) - 1) << 20u));
  let magnitude = select(finite, DOUBLE_INFINITY, field > 2046);
  return select(magnitude | Wide(0u, u32(negative) << 31u), Double(), zeros == 64u || all(magnitude == Wide()));
}

// The float64 nearest to a signed integer.
fn doubleOfWide(value: Wide) -> Double {
  return roundDouble(value.y >= SIGN_BIT, 1085, select(value, wideSubtract(Wide(), value), value.y >= SIGN_BIT));
}

fn doubleAdd(a: Double, b: Double) -> Double {
  let swaps = wideLess(magnitudeOf(a), magnitudeOf(b));
  let larger = unpackDouble(select(a, b, swaps));
  let smaller = unpackDouble(select(b, a, swaps));
  let first = wideShiftLeft(larger.mantissa, 10u);
  let second = shiftRightSticky(wideShiftLeft(smaller.mantissa, 10u), u32(larger.exponent - smaller.exponent));
  let digits = select(wideSubtract(first, second), wideAdd(first, second), larger.negative == smaller.negative);
  return roundDouble(larger.negative, larger.exponent, digits);
}

// Brings the leading bit of a subnormal number to where a normal one has it.
fn unpackNormal(value: Double) -> Unpacked {
  let parts = unpackDouble(value);
  let zeros = wideLeadingZeros(parts.mantissa) - 11u;
  return Unpacked(parts.negative, parts.exponent - i32(zeros), wideShiftLeft(parts.mantissa, zeros));
}

fn doubleMultiply(first: Double, second: Double) -> Double {
  let a = unpackNormal(first);
  let b = unpackNormal(second);
  let left = wideShiftLeft(a.mantissa, 11u);
  let right = wideShiftLeft(b.mantissa, 11u);
  let low = tripleProduct(left, right.x);
  let high = tripleAdd(tripleProduct(left, right.y), vec3u(low.yz, 0u));
  return roundDouble(a.negative != b.negative, a.exponent + b.exponent - 1023, high.yz | Wide(u32((high.x | low.x) != 0u), 0u));
}

// The divisor is not 0.
fn doubleDivide(dividend: Double, divisor: Double) -> Double {
  let a = unpackNormal(dividend);
  let b = unpackNormal(divisor);
  var rest = a.mantissa;
  var digits = Wide();
  for (var bit = 0u; bit < 57u; bit++) {
    let fits = !wideLess(rest, b.mantissa);
    rest = wideShiftLeft(select(rest, wideSubtract(rest, b.mantissa), fits), 1u);
    digits = wideShiftLeft(digits, 1u) | Wide(u32(fits), 0u);
  }
  return roundDouble(a.negative != b.negative, a.exponent - b.exponent + 1029, digits | Wide(u32(any(rest != Wide())), 0u));
}

fn doubleFloor(value: Double) -> Double {
  let negative = value.y >= SIGN_BIT;
  if fieldOf(value) < 1023u {
    return Double(0u, select(0u, 0xbff00000u, negative));
  }
  let fraction = wideSubtract(wideShiftLeft(Wide(1u, 0u), 1075u - min(fieldOf(value), 1075u)), Wide(1u, 0u));
  return select(value, wideAdd(value, fraction), negative) & ~fraction;
}

// A normal float32 or 0, times 2^exponent. The result must be normal too.
fn doubleOf(bits: u32, exponent: i32) -> Double {
  let magnitude = bits & ~SIGN_BIT;
  let high = (bits & SIGN_BIT) | ((magnitude >> 3u) + (u32(896 + exponent) << 20u));
  return select(Double(bits << 29u, high), Double(), magnitude == 0u);
}

fn packSingle(field: i32, fraction: u32) -> u32 {
  let subnormal = (fraction | 0x800000u) >> u32(clamp(1 - field, 0, 31));
  return select(select((u32(field) << 23u) | fraction, subnormal, field < 1), SINGLE_INFINITY, field > 254);
}

// The bits of a float32 for `value` over 2^exponent, rounded toward 0.
fn singleBits(value: Double, exponent: i32) -> u32 {
  let parts = unpackNormal(value);
  let magnitude = packSingle(parts.exponent - 896 - exponent, wideShiftRight(parts.mantissa, 29u).x & 0x7fffffu);
  return select((value.y & SIGN_BIT) | magnitude, 0u, all(parts.mantissa == Wide()));
}

// The bits of a float32 that is normal and positive, or 0, times 2^exponent.
fn scaledBits(value: f32, exponent: i32) -> u32 {
  let bits = bitcast<u32>(value);
  return select(packSingle(i32(bits >> 23u) + exponent, bits & 0x7fffffu), 0u, bits == 0u);
}
