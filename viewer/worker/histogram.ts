import { rangeWithin } from "#internal/core/value-range.js";
import type { TypedArray } from "vicinal";
import type { Histogram } from "../protocol.js";

const BINS = 24;

/** Leaves out NaN, and what lies beyond `largest`. */
export function finiteRange(values: TypedArray, largest = Number.MAX_VALUE): [number, number] {
  const [min, max] = rangeWithin(values, largest);
  return min <= max ? [min, max] : [0, 0];
}

/** `isLog` is for counts, which are whole numbers from 1. `weights` tells how often each value occurs. */
export function histogramOf(values: TypedArray, isLog: boolean, weights?: Float64Array): Histogram {
  const [min, max] = finiteRange(values);
  const width = (max - min) / BINS;
  const binOf = (value: number): number =>
    isLog ? 31 - Math.clz32(value) : Math.min(BINS - 1, Math.floor((value - min) / width) || 0);
  const counts = Array<number>(values.length && binOf(max) + 1).fill(0);
  for (let at = 0; at < values.length; at++) {
    const value = Number(values[at]);
    if (Number.isFinite(value)) counts[binOf(value)] += weights?.[at] ?? 1;
  }
  const edges = [...counts, 0].map((_, bin) => (isLog ? 2 ** bin : min + bin * width));
  return { edges, counts, isLog };
}
