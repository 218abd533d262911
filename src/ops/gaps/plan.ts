import { allocate, dtypeOf, type TypedArray } from "../../core/dtype.js";
import type { GridLayout } from "../../core/grid.js";
import { metricOf } from "../../core/metric.js";
import type { CallOptions } from "../../core/options.js";
import type { GridIn } from "../../core/places.js";
import { GAP_WORDS, squareOfGap } from "../../measure/gaps.js";

/** One row for each label, in order. */
export interface Gaps<Label extends TypedArray = TypedArray> {
  count: number;
  label: Label;
  /** The nearest other label, and the lowest among equals. It is 0 if there is no other. */
  nearest: Label;
  /** Between the centres of their nearest pixels, in the spacing's unit; or `Infinity`. */
  distance: Float64Array;
}

export type GapsOptions = CallOptions<Gaps>;

export interface GapsOperation<P> {
  /** Each label's nearest other label, and how far that is. */
  gaps<T extends TypedArray>(labels: GridIn<P, T>, options?: GapsOptions): Promise<Gaps<T>>;
}

/** `words` are those of `measure/gaps.ts`. With fewer than two labels there are none. */
export function gapsOf(
  label: TypedArray,
  { spacing }: GridLayout,
  words: Uint32Array | undefined,
): Gaps {
  const [count, { unit }] = [label.length, metricOf(spacing)];
  const nearest = allocate(dtypeOf(label), count);
  const distance = allocate("float64", count).fill(Infinity);
  for (let row = 0, at = 0; words && row < count; row++, at += GAP_WORDS) {
    distance[row] = unit * Math.sqrt(squareOfGap(words, row));
    nearest[row] = label[~words[at + 2] >>> 0];
  }
  return { count, label, nearest, distance };
}
