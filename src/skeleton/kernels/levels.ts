// Turns distances into bits: the foreground, and one array for each bit of a pixel's level.
import { depth, distances, height, planeBytes, remaining, rowBytes } from "./uniforms";
import { rowsPerTask, sliceBytes, usedLevelBits, width } from "./uniforms";

// @inline
export function rowAt(z: u32, y: u32): usize {
  return remaining + z * sliceBytes + y * rowBytes;
}

// @inline
function levelsOfFour(at: usize): v128 {
  // Adding 2²³ leaves a whole number in the low bits.
  const shifted = f32x4.add(f32x4.ceil(v128.load(at)), f32x4.splat(8388608));
  return i32x4.sub(shifted, i32x4.splat(0x4b000000));
}

// @inline
function levelsOfEight(at: usize): v128 {
  return i16x8.narrow_i32x4_u(levelsOfFour(at), levelsOfFour(at + 16));
}

/** Stores the bits of 16 bytes, lowest first, in the arrays from `bit` on. */
// @inline
function storeBits(bytes: v128, to: usize, bit: u32, inside: u32): void {
  for (; v128.any_true(bytes); bit++, bytes = i8x16.shr_u(bytes, 1)) {
    const bits = i8x16.bitmask(i16x8.shl(bytes, 7)) & inside;
    store<u16>(to + (2 + bit) * planeBytes, bits);
    if (load<u8>(usedLevelBits + bit) == 0) store<u8>(usedLevelBits + bit, 1);
  }
}

export function packLevels(task: u32): void {
  const end = min((task + 1) * rowsPerTask, depth * height);
  const lowByte = i16x8.splat(255);
  for (let row = task * rowsPerTask; row < end; row++) {
    const from = distances + 4 * row * width;
    let to = rowAt(row / height, row % height);
    for (let x: u32 = 0; x < width; x += 16, to += 2) {
      const first = levelsOfEight(from + 4 * x);
      const second = levelsOfEight(from + 4 * x + 32);
      const low = i8x16.narrow_i16x8_u(v128.and(first, lowByte), v128.and(second, lowByte));
      const high = i8x16.narrow_i16x8_u(i16x8.shr_u(first, 8), i16x8.shr_u(second, 8));
      const inside: u32 = 0xffff >> (16 - min<u32>(width - x, 16));
      store<u16>(to, ~i8x16.bitmask(i8x16.eq(v128.or(low, high), i8x16.splat(0))) & inside);
      storeBits(low, to, 0, inside);
      storeBits(high, to, 8, inside);
    }
  }
}
