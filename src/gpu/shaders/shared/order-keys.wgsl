// Cells of any type as unsigned integers in the same order, or in the opposite one.
#include "cells.wgsl"
#include "double.wgsl"

// `sign` is the sign bit of a signed integer type, and else 0. `reverse` is all ones or 0.
struct Order {
  sign: vec2u,
  reverse: vec2u,
}
var<uniform> order: Order;

fn orderKey(value: Wide) -> Wide {
  return floatOrder(value) ^ order.sign ^ order.reverse;
}

// The float32 is finite.
fn doubleOfSingle(bits: u32) -> Double {
  let parts = unpackSingle(bits);
  return roundDouble(parts.negative, parts.exponent + 10, parts.mantissa);
}

// The float64 nearest to a cell. Infinities and NaN stay what they are.
fn cellAsDouble(value: Wide) -> Double {
#if FLOAT
  if CELL_BYTES == 8u {
    return value;
  }
  let special = Double(0u, (value.x & SIGN) | 0x7ff00000u | ((value.x & 0x7fffffu) >> 3u));
  return select(doubleOfSingle(value.x), special, (value.x & SINGLE_INFINITY) == SINGLE_INFINITY);
#else
  let negative = any((value & order.sign) != Wide());
  let magnitude = wideSubtract(wideAdd(order.sign, order.sign), value);
  return roundDouble(negative, 1085, select(value, magnitude, negative));
#endif
}
