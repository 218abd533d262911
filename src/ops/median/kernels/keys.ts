// Keys are signed integers of the pixels' width, in the pixels' order. NaN has the greatest.
import { CellType } from "../../../cpu/kernels/cell-type";
import { cellType } from "./uniforms";

// @inline
export function greatestKey<T>(): T {
  return <T>(i64.MAX_VALUE >> (64 - 8 * sizeof<T>()));
}

// @inline
export function holdsFloats(): bool {
  return cellType >= CellType.Float32;
}

/** The bits in which an integer differs from its key. */
// @inline
export function flippedBits<T>(): T {
  return holdsFloats() || (cellType & 1) == 0 ? 0 : ~greatestKey<T>();
}

// @inline
export function valueOfKey<T>(key: T): T {
  if (!holdsFloats()) return key ^ flippedBits<T>();
  return key < 0 ? key ^ greatestKey<T>() : key;
}

// @inline
function flipNegative<T>(bits: v128): v128 {
  return v128.xor(
    bits,
    v128.and(v128.lt<T>(bits, i32x4.splat(0)), v128.splat<T>(greatestKey<T>())),
  );
}

/** Turns integers into keys, or keys of any type back. It may write 15 bytes too many. */
export function flipKeys<T>(from: usize, bytes: usize, to: usize): void {
  const flipped = v128.splat<T>(flippedBits<T>());
  const end = from + bytes;
  if (holdsFloats()) {
    for (; from < end; from += 16, to += 16) v128.store(to, flipNegative<T>(v128.load(from)));
  } else {
    for (; from < end; from += 16, to += 16) v128.store(to, v128.xor(v128.load(from), flipped));
  }
}

/** Adding 0 turns -0 into 0. Returns whether there is a NaN, for which it also reads 15 bytes too many. */
export function writeFloatKeys<T, F>(from: usize, bytes: usize, to: usize): bool {
  let anyNan = i32x4.splat(0);
  for (const end = from + bytes; from < end; from += 16, to += 16) {
    const values = v128.add<F>(v128.load(from), i32x4.splat(0));
    const isNan = v128.ne<F>(values, values);
    anyNan = v128.or(anyNan, isNan);
    v128.store(to, v128.bitselect(v128.splat<T>(greatestKey<T>()), flipNegative<T>(values), isNan));
  }
  return v128.any_true(anyNan);
}
