// Every engine smooths one axis after another in whole numbers, called levels, since sums of integers
// do not depend on their order. What a level is worth never depends on a value outside the window.
import { bytesOf, type DType, isFloat } from "../core/dtype.js";
import type { Triple } from "../core/grid.js";
import { FIELD_BIAS, LEVEL_BITS, SCALE_STEP, WEIGHT_BITS } from "./kernels/layout.js";

export interface Gaussian {
  /** In pixels. */
  readonly sigmas: Triple;
  readonly periodic: Triple<boolean>;
}

/**
 * Integers of up to 16 bits have one scale, and stay levels from axis to axis. Other types are
 * rounded to float32, before each axis and after it, and each window takes the least scale that holds
 * its values. A scale is the exponent field of the largest float32 that it holds.
 */
export interface Scaling {
  readonly isFixed: boolean;
  readonly leastScale: number;
  /** At the least scale, a level is worth 2^-fractionBits. */
  readonly fractionBits: number;
}

export function scalingOf(dtype: DType): Scaling {
  const leastScale = isFloat(dtype) ? SCALE_STEP : FIELD_BIAS + 8 * Math.min(bytesOf(dtype), 2);
  const fractionBits = FIELD_BIAS + LEVEL_BITS - leastScale;
  return { isFixed: bytesOf(dtype) <= 2, leastScale, fractionBits };
}

/** How many cells a Gaussian reaches each way, as in SciPy. */
export function reachOf(sigma: number): number {
  return Math.floor(4 * sigma + 0.5);
}

/**
 * The weights of the centre and of each cell to one side; with the other side they sum to
 * 2^WEIGHT_BITS. A line repeats, with its mirror image unless it wraps, so distant weights fold back.
 */
export function gaussianWeights(sigma: number, length: number, wraps: boolean): Uint32Array {
  const reach = reachOf(sigma);
  const period = wraps ? length : 2 * length;
  const folded = new Float64Array(Math.min(reach, period >> 1) + 1);
  folded[0] = 1;
  let total = 1;
  for (let offset = 1; offset <= reach; offset++) {
    const weight = Math.exp(-0.5 * (offset / sigma) ** 2);
    const turn = offset % period;
    folded[Math.min(turn, period - turn)] += weight;
    total += 2 * weight;
  }
  // Rounding the running sums keeps the errors of neighbouring weights from adding up.
  const weights = new Uint32Array(folded.length);
  let [tail, given] = [0, 0];
  for (let offset = folded.length - 1; offset > 0; offset--) {
    tail += folded[offset];
    weights[offset] = Math.round((tail / total) * 2 ** WEIGHT_BITS) - given;
    given += weights[offset];
  }
  weights[0] = 2 ** WEIGHT_BITS - 2 * given;
  return weights;
}
