// Rounds to float32 as the host does, on bit patterns.
#include "../../../gpu/shaders/shared/order-keys.wgsl"
#include "../../../gpu/shaders/shared/roots.wgsl"

const SINGLE_ONE = 0x3f800000u;

// The only zero that comes out is +0, and the only NaN is the quiet one.
fn nearestSingle(value: Double) -> u32 {
  let parts = unpackDouble(value);
  let field = parts.exponent - 896;
  let digits = shiftRightSticky(parts.mantissa, u32(28 - min(field, 1))).x;
  let rounded = (digits + 1u + ((digits >> 2u) & 1u)) >> 2u;
  let magnitude = min(rounded + (u32(clamp(field, 1, 255) - 1) << 23u), SINGLE_INFINITY);
  let single = select((value.y & SIGN) | magnitude, 0u, magnitude == 0u);
  return select(single, 0x7fc00000u, wideLess(DOUBLE_INFINITY, magnitudeOf(value)));
}

fn cellAsSingle(value: Wide) -> u32 {
  if CELL_BYTES == 8u {
    return nearestSingle(cellAsDouble(value));
  }
  if FLOAT {
    return select(canonical(value).x, 0x7fc00000u, isNan(value));
  }
  let sign = value.x & order.sign.x;
  return sign | bitcast<u32>(nearestFloat(select(value.x, 0u - value.x, sign != 0u)));
}

fn isFiniteSingle(bits: u32) -> bool {
  return (bits & SINGLE_INFINITY) != SINGLE_INFINITY;
}
