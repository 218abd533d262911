// The minimum and maximum of an array, on the calling thread.
import type { TypedArray } from "./dtype.js";

/** It is `[Infinity, -Infinity]` where there is no value. */
export type ValueRange = [min: number, max: number];

/** `rangeWithin` for a part of the array. Threads share this loop, so it has no outside names. */
export function rangeOfPart(
  first: number,
  end: number,
  values: TypedArray,
  largest: number,
): ValueRange {
  let min = Infinity;
  let max = -Infinity;
  for (let at = first; at < end; at++) {
    const value = Number(values[at]);
    if (value < min && Math.abs(value) <= largest) min = value;
    if (value > max && Math.abs(value) <= largest) max = value;
  }
  return [min, max];
}

/** Returns the range of the values whose magnitude is at most `largest`. */
export function rangeWithin(values: TypedArray, largest: number): ValueRange {
  return rangeOfPart(0, values.length, values, largest);
}

/** Returns the range of all values but NaN. */
export function rangeOf(values: TypedArray): ValueRange {
  return rangeWithin(values, Infinity);
}

/** Returns the range of all values but NaN and the infinities. */
export function finiteRangeOf(values: TypedArray): ValueRange {
  return rangeWithin(values, Number.MAX_VALUE);
}

/** Returns the smallest range that holds both. */
export function joinRanges(first: ArrayLike<number>, second: ArrayLike<number>): ValueRange {
  return [Math.min(first[0], second[0]), Math.max(first[1], second[1])];
}
