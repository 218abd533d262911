// Turns cells of any type into bits, 64 cells per word, in C order and without padding between rows.
import { CellType } from "./cell-type";
import { SLAB_CELLS } from "./layout";

export let cells: u32 = 0;
export let cellType: i32 = 0;
/** The bytes of a cell, as a power of two. */
export let cellShift: u32 = 0;
/** The address of the rule's low and high bound, in the cells' type. */
export let bounds: usize = 0;
export let keepsInside: bool = false;
export let keepsNan: bool = false;

// @inline
export function slabCells(slab: u32): u32 {
  return min(SLAB_CELLS, cells - slab * SLAB_CELLS);
}

/** Loads at least 57 bits of a mask, starting at any bit. */
// @inline
export function bitsAt(mask: usize, bit: u32): u64 {
  return load<u64>(mask + (bit >> 3)) >> u64(bit & 7);
}

// @inline
export function bitAt(mask: usize, bit: u32): bool {
  return ((load<u8>(mask + (bit >> 3)) >> u8(bit & 7)) & 1) != 0;
}

/** The lowest `count` bits, for a count below 64. */
// @inline
export function lowBits(count: u64): u64 {
  return ((<u64>1) << count) - 1;
}

/** One bit for each of 16 cells from `at` on, set where the cell lies outside the bounds. */
// @inline
function outsideBits<T>(at: usize, low: v128, high: v128): u32 {
  if (sizeof<T>() == 1) return i8x16.bitmask(isOutside<T>(v128.load(at), low, high));
  const first = isOutside<T>(v128.load(at), low, high);
  const second = isOutside<T>(v128.load(at, 16), low, high);
  if (sizeof<T>() == 2) return i8x16.bitmask(i8x16.narrow_i16x8_s(first, second));
  if (sizeof<T>() == 4) {
    const third = isOutside<T>(v128.load(at, 32), low, high);
    return wordBits(first, second, third, isOutside<T>(v128.load(at, 48), low, high));
  }
  let bits: u32 = 0;
  for (let part: u32 = 0; part < 8; part++) {
    bits |= i64x2.bitmask(isOutside<T>(v128.load(at + 16 * part), low, high)) << (2 * part);
  }
  return bits;
}

/** A bit for each of 16 lanes of 32 bits. */
// @inline
function wordBits(a: v128, b: v128, c: v128, d: v128): u32 {
  return i8x16.bitmask(
    i8x16.narrow_i16x8_s(i16x8.narrow_i32x4_s(a, b), i16x8.narrow_i32x4_s(c, d)),
  );
}

/**
 * For integers, `packAs` has shifted `low` and `high`, so that one signed comparison tests both
 * bounds.
 */
// @inline
function isOutside<T>(values: v128, low: v128, high: v128): v128 {
  if (isInteger<T>()) return v128.gt<T>(v128.sub<T>(values, low), high);
  const outside = v128.or(v128.lt<T>(values, low), v128.gt<T>(values, high));
  if (keepsNan == keepsInside) return outside;
  return v128.or(outside, v128.ne<T>(values, values));
}

function packAs<T>(from: usize, words: u32, to: usize): void {
  let low = load<T>(bounds);
  let high = load<T>(bounds, sizeof<T>());
  if (isInteger<T>()) {
    high = <T>(high - low + leastOf<T>());
    low = <T>(low + leastOf<T>());
  }
  const lows = v128.splat<T>(low);
  const highs = v128.splat<T>(high);
  const flip: u32 = keepsInside ? 0xffff : 0;
  for (const end = to + 8 * words; to < end; to += 4, from += 32 * sizeof<T>()) {
    store<u16>(to, outsideBits<T>(from, lows, highs) ^ flip);
    store<u16>(to, outsideBits<T>(from + 16 * sizeof<T>(), lows, highs) ^ flip, 2);
  }
}

// @inline
function leastOf<T>(): T {
  return <T>(i64.MIN_VALUE >> (64 - 8 * sizeof<T>()));
}

/** Sets the bits of the foreground among `count` cells, and clears the rest of the last word. */
export function packForeground(from: usize, count: u32, to: usize): void {
  const words = (count + 63) >> 6;
  if (cellType == CellType.Float32) packAs<f32>(from, words, to);
  else if (cellType == CellType.Float64) packAs<f64>(from, words, to);
  else if (cellShift == 0) packAs<i8>(from, words, to);
  else if (cellShift == 1) packAs<i16>(from, words, to);
  else if (cellShift == 2) packAs<i32>(from, words, to);
  else packAs<i64>(from, words, to);
  if (count & 63) {
    const last = to + 8 * (words - 1);
    store<u64>(last, load<u64>(last) & lowBits(count & 63));
  }
}

/** All NaNs count as one value, and so do 0 and -0. */
// @inline
function isEqual<T>(first: usize, second: usize): v128 {
  const a = v128.load(first);
  const b = v128.load(second);
  if (isInteger<T>()) return v128.eq<T>(a, b);
  return v128.or(v128.eq<T>(a, b), v128.and(v128.ne<T>(a, a), v128.ne<T>(b, b)));
}

/** One bit for each of 16 cells. */
// @inline
function equalBits<T>(a: usize, b: usize, bStep: usize): u32 {
  const first = isEqual<T>(a, b);
  if (sizeof<T>() == 1) return i8x16.bitmask(first);
  const second = isEqual<T>(a + 16, b + bStep);
  if (sizeof<T>() == 2) return i8x16.bitmask(i8x16.narrow_i16x8_s(first, second));
  if (sizeof<T>() == 4) {
    return wordBits(
      first,
      second,
      isEqual<T>(a + 32, b + 2 * bStep),
      isEqual<T>(a + 48, b + 3 * bStep),
    );
  }
  let bits: u32 = 0;
  for (let part: u32 = 0; part < 8; part++) {
    bits |= i64x2.bitmask(isEqual<T>(a + 16 * part, b + bStep * part)) << (2 * part);
  }
  return bits;
}

function compareAs<T>(a: usize, b: usize, bStep: usize, words: u32, to: usize): void {
  const bStride = bStep * sizeof<T>();
  for (const end = to + 8 * words; to < end; to += 4, a += 32 * sizeof<T>(), b += 2 * bStride) {
    const later = equalBits<T>(a + 16 * sizeof<T>(), b + bStride, bStep);
    store<u32>(to, ~(equalBits<T>(a, b, bStep) | (later << 16)));
  }
}

/**
 * Sets a bit where two lists of cells differ. `bStep` is 16 for a list, or 0 to compare with one
 * vector.
 */
export function packUnequal(a: usize, b: usize, bStep: usize, count: u32, to: usize): void {
  const words = (count + 63) >> 6;
  if (cellType == CellType.Float32) compareAs<f32>(a, b, bStep, words, to);
  else if (cellType == CellType.Float64) compareAs<f64>(a, b, bStep, words, to);
  else if (cellShift == 0) compareAs<i8>(a, b, bStep, words, to);
  else if (cellShift == 1) compareAs<i16>(a, b, bStep, words, to);
  else if (cellShift == 2) compareAs<i32>(a, b, bStep, words, to);
  else compareAs<i64>(a, b, bStep, words, to);
}
