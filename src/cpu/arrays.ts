// Passes over whole arrays, on the threads of `loops.ts`.
import { dtypeOf, type TypedArray } from "../core/dtype.js";
import { joinRanges, rangeOfPart, type ValueRange } from "../core/value-range.js";
import { allocateForLoop, forRanges, RANGE_ITEMS, totalOf } from "./loops.js";

/** The range of the values whose magnitude is at most `largest`. */
export function rangeOnThreads(values: TypedArray, largest = Infinity): ValueRange {
  const ranges = forRanges(values.length, rangeOfPart, values, largest);
  return ranges.reduce<ValueRange>(joinRanges, [Infinity, -Infinity]);
}

function sumRange(first: number, end: number, values: TypedArray, middle: number): number[] {
  let [sum, squares] = [0, 0];
  for (let at = first; at < end; at++) {
    const offset = Number(values[at]) - middle;
    sum += offset;
    squares += offset * offset;
  }
  return [sum, squares];
}

/** The mean, and the sum of squares about it. If all values are equal, both are exact. */
export function momentsOnThreads(values: TypedArray): { mean: number; squares: number } {
  const [{ length }, first] = [values, Number(values[0])];
  const mean = first + totalOf(forRanges(length, sumRange, values, first)) / length;
  return { mean, squares: totalOf(forRanges(length, sumRange, values, mean), 1) };
}

function copyRange(first: number, end: number, from: TypedArray, to: TypedArray): void {
  to.set(from.subarray(first, end) as never, first);
}

/** A copy, in a type that is of bigints only if the array's is. */
export function copyOnThreads<T extends TypedArray>(values: T, dtype = dtypeOf(values)): T {
  const copy = allocateForLoop(dtype, values.length);
  forRanges(values.length, copyRange, values, copy);
  return copy as T;
}

function fillRange(first: number, end: number, words: Int32Array, word: number): void {
  words.fill(word, first, end);
}

export function fillOnThreads(words: Int32Array, word: number): void {
  forRanges(words.length, fillRange, words, word);
}

export interface Pieces {
  /** Where each piece starts, and the last one ends. */
  readonly starts: Uint32Array;
  /** The segment that each is a piece of. */
  readonly segments: Uint32Array;
}

/** Cuts long segments, so that threads can share one. An empty segment has no piece. */
export function piecesOf(segmentStarts: ArrayLike<number>): Pieces {
  const [starts, segments, last] = [[] as number[], [] as number[], segmentStarts.length - 1];
  for (let segment = 0; segment < last; segment++) {
    for (let at = segmentStarts[segment]; at < segmentStarts[segment + 1]; at += RANGE_ITEMS) {
      starts.push(at);
      segments.push(segment);
    }
  }
  starts.push(segmentStarts[last]);
  return { starts: Uint32Array.from(starts), segments: Uint32Array.from(segments) };
}
