// Maps labels of any type to 32-bit keys in the same order, so that kernels and shaders need only
// one type.
import { allocate, bytesOf, type DType, isBigInt, type TypedArray } from "../core/dtype.js";
import { distinct, placeOf } from "../core/sorted.js";

const SIGN = 0x80000000;

/** How the values of one grid become keys. */
export interface Keying {
  readonly dtype: DType;
  /** The key of the background, of NaN and of the outside. */
  readonly blank: number;
  /** For types of 64 bits: the values in order. A value's key is its place among them. */
  readonly values?: TypedArray;
}

/** The keys of labels that are uint32 already. */
export const PLAIN_KEYS: Keying = { dtype: "uint32", blank: 0 };

export function needsValues(dtype: DType): boolean {
  return bytesOf(dtype) === 8;
}

/** The bit to flip in a signed integer, so that it orders as an unsigned one. */
export function signFlipOf(dtype: DType): number {
  return dtype.startsWith("int") ? 2 ** (8 * Math.min(bytesOf(dtype), 4) - 1) : 0;
}

export function keysOfValues(
  { dtype, values }: Omit<Keying, "blank">,
  of: TypedArray,
): Uint32Array {
  const keys = allocate("uint32", of.length);
  const flip = signFlipOf(dtype);
  if (dtype === "float32") {
    new Float32Array(keys.buffer).set((of as Float32Array).map((value) => value + 0));
    return keys.map((bits) => (bits >= SIGN ? ~bits : bits + SIGN));
  }
  for (let at = 0; at < keys.length; at++) {
    keys[at] = values ? placeOf(values, of[at]) : (of[at] as number) + flip;
  }
  return keys;
}

/** Converts keys back to labels. It may overwrite `keys`. */
export function valuesOfKeys({ dtype, values }: Keying, keys: Uint32Array): TypedArray {
  if (dtype === "uint32") return keys;
  if (dtype === "float32") {
    return new Float32Array(keys.map((key) => (key >= SIGN ? key - SIGN : ~key)).buffer);
  }
  const [decoded, flip] = [allocate(dtype, keys.length), signFlipOf(dtype)];
  for (let at = 0; at < keys.length; at++)
    decoded[at] = values ? values[keys[at]] : keys[at] - flip;
  return decoded;
}

/** `labels` are the distinct values but the background, which only types of 64 bits need. */
export function keyingOf(
  dtype: DType,
  labels?: TypedArray,
  background: number | bigint = 0,
): Keying {
  const all = allocate(dtype, needsValues(dtype) ? labels!.length + 1 : 1);
  all[0] = isBigInt(dtype) ? BigInt(background) : background;
  const blankValue = all.slice(0, 1);
  if (needsValues(dtype)) all.set(labels as never, 1);
  const keying = { dtype, values: needsValues(dtype) ? distinct(all) : undefined };
  return { ...keying, blank: keysOfValues(keying, blankValue)[0] };
}

/** For a grid in which no value is background: the blank key is one that none of `labels` has. */
export function keyingWithoutBackground(dtype: DType, labels: TypedArray): Keying {
  const keying = { dtype, values: needsValues(dtype) ? labels : undefined };
  const gap = keysOfValues(keying, labels).findIndex((key, at) => key !== at);
  return { ...keying, blank: gap < 0 ? labels.length : gap };
}
