// Sums of floats that do not depend on their order: each term becomes a 96-bit integer in units
// of 2^-62 of the binade of the largest term, and integers add exactly.
#include "wide.wgsl"

// The value is `mantissa` times 2^(exponent - 1075), as in a float64.
struct Unpacked {
  negative: bool,
  exponent: i32,
  mantissa: Wide,
}

fn unpackDouble(bits: Wide) -> Unpacked {
  let field = (bits.y >> 20u) & 0x7ffu;
  let mantissa = Wide(bits.x, (bits.y & 0xfffffu) | (u32(field != 0u) << 20u));
  return Unpacked((bits.y >> 31u) != 0u, i32(max(field, 1u)), mantissa);
}

fn unpackSingle(bits: u32) -> Unpacked {
  let field = (bits >> 23u) & 0xffu;
  let mantissa = Wide((bits & 0x7fffffu) | (u32(field != 0u) << 23u), 0u);
  return Unpacked((bits >> 31u) != 0u, i32(max(field, 1u)) + 896, wideShiftLeft(mantissa, 29u));
}

fn toFixedPoint(term: Unpacked, largestExponent: i32) -> vec3u {
  let shift = min(u32(largestExponent - term.exponent), 63u);
  let magnitude = vec3u(wideShiftRight(wideShiftLeft(term.mantissa, 10u), shift), 0u);
  return select(magnitude, tripleNegate(magnitude), term.negative);
}
