// Conversions and roots that are rounded to nearest, as the host's are. The built-in ones may differ
// in the last bits. Only a lone sum or product is the same on every GPU.
#include "wide.wgsl"

// Both halves convert exactly, so the sum is the only rounding.
fn nearestFloat(value: u32) -> f32 {
  return f32(value & 0xffff0000u) + f32(value & 0xffffu);
}

// The bits that are shifted out leave a trace in the lowest, which is all that rounding needs of them.
fn nearestFloatOfWide(value: Wide) -> f32 {
  let excess = 32u - countLeadingZeros(value.y);
  let kept = wideShiftRight(value, excess);
  let digits = kept.x | u32(any(wideShiftLeft(kept, excess) != value));
  return nearestFloat(digits) * bitcast<f32>((127u + excess) << 23u);
}

// The nearest float to the root of a normal one, from an estimate within 30 units in the last place.
// The estimate's 24 digits are squared as an integer. Their difference from the square is small, so
// its lowest 32 bits are enough to tell by how much the digits are off.
fn settledRoot(square: f32, estimate: f32) -> f32 {
  let bits = bitcast<u32>(square);
  // The root's bits, less its digits.
  let scale = i32(((bits + 0x3e800000u) >> 1u) & 0x7f800000u);
  let wanted = i32(bits << (24u - ((bits >> 23u) & 1u)));
  var digits = bitcast<i32>(estimate) - scale;
  var rest = wanted - digits * digits;
  // Few estimates are off by more than one.
  if u32(abs(rest)) > u32(2 * digits) {
    digits += i32(round(f32(rest) / f32(2 * digits)));
    rest = wanted - digits * digits;
  }
  return bitcast<f32>(scale + digits + i32(rest > digits) - i32(rest <= -digits));
}

fn squareRoot(square: f32) -> f32 {
  return select(settledRoot(square, sqrt(square)), 0.0, square == 0.0);
}
