import { checkCall, type OptionsOf } from "../../core/declarations.js";
import type { GridLayout } from "../../core/grid.js";
import {
  BACKGROUND_OPTIONS,
  MASK_OPTIONS,
  type MaskRule,
  maskRule,
  type Value,
} from "../../core/mask.js";
import { type CallOptions, checkKeys } from "../../core/options.js";
import type { GridIn } from "../../core/places.js";

export const EXTREMES_OPTIONS = { ...MASK_OPTIONS, ...BACKGROUND_OPTIONS };

export interface ExtremesOptions
  extends OptionsOf<typeof EXTREMES_OPTIONS>, Omit<CallOptions, "out"> {}

/** Bigints for 64-bit integers. If there is no value, `min` is `Infinity` and `max` is `-Infinity`. */
export interface Extremes {
  min: Value;
  max: Value;
}

export interface ExtremesOperation<P> {
  /** The least and the greatest value of the foreground, or without options of all but NaN. */
  extremes(grid: GridIn<P>, options?: ExtremesOptions): Promise<Extremes>;
}

export function planExtremes({ dtype }: GridLayout, options?: ExtremesOptions): MaskRule {
  checkKeys("extremes", options, [...Object.keys(EXTREMES_OPTIONS), "signal", "onProgress"]);
  const checked = checkCall("extremes", options, EXTREMES_OPTIONS);
  const { threshold, range, background, invert } = checked;
  const coversAll = !invert && (threshold ?? range ?? background) === undefined;
  return { ...maskRule(dtype, coversAll ? { range: [-Infinity, Infinity] } : checked), nan: false };
}

/** Which of 0 and -0 an engine finds depends on its order of comparing, so both are given as 0. */
export function withPlainZeros({ min, max }: Extremes): Extremes {
  return { min: min === 0 ? 0 : min, max: max === 0 ? 0 : max };
}
