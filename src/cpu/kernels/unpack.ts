// Turns the bits of `pack.ts` back into lanes.

/** All ones in each lane of a vector of `T` whose bit is set, from the lowest bit on. */
// @inline
export function lanesOfBits<T>(bits: u32): v128 {
  let spread = v128.splat<T>(<T>bits);
  let places = i64x2(1, 2);
  if (sizeof<T>() == 4) places = i32x4(1, 2, 4, 8);
  if (sizeof<T>() == 2) places = i16x8(1, 2, 4, 8, 16, 32, 64, 128);
  if (sizeof<T>() == 1) {
    spread = i8x16.swizzle(i16x8.splat(<i16>bits), i32x4(0, 0, 0x01010101, 0x01010101));
    places = i8x16(1, 2, 4, 8, 16, 32, 64, -128, 1, 2, 4, 8, 16, 32, 64, -128);
  }
  return v128.eq<T>(v128.and(spread, places), places);
}
