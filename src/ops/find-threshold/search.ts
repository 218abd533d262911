// The steps of each method, for both engines and for chunks.
import { isFloat, type TypedArray } from "../../core/dtype.js";
import type { GridLayout } from "../../core/grid.js";
import type { MaskRule } from "../../core/mask.js";
import {
  binsFor,
  centerOf,
  countBySorting,
  otsuOfCounts,
  otsuOfIntegers,
} from "../../core/otsu.js";
import { type Extremes, finiteRule } from "../../filter/extremes.js";
import type { AnyBins } from "../../filter/histograms.js";
import { searchLi } from "./li.js";
import type { ThresholdMethod } from "./plan.js";
import { triangleCut } from "./triangle.js";

/** How many histograms `searchThreshold` asks for at most. */
export function mostHistograms(method: ThresholdMethod): number {
  return method === "li" ? 2 : 1;
}

/**
 * Yields the bins that it needs counted, and is given their histogram. It returns the threshold, or
 * nothing for integers that span too wide a range for a bin each.
 */
export function* searchThreshold(
  method: ThresholdMethod,
  grid: GridLayout,
  extremes: Extremes,
): Generator<AnyBins, number | undefined, Float64Array> {
  const [min, max] = [Number(extremes.min), Number(extremes.max)];
  const bins = binsFor(grid, min, max);
  if (min === max) return min + 0;
  if (method === "li") return yield* searchLi(!isFloat(grid.dtype), min, max);
  if (!bins) return undefined;
  const counts = yield bins;
  if (method === "otsu") return otsuOfCounts(grid.dtype, bins, counts);
  return centerOf(grid.dtype, bins, triangleCut({ counts, centers: counts.map((_, bin) => bin) }));
}

/** What an engine supplies. */
export interface Statistics {
  extremes(rule: MaskRule): Promise<Extremes>;
  histogram(bins: AnyBins): Promise<Float64Array>;
  /** A copy of the grid's values on the host. */
  values(): Promise<TypedArray>;
}

export async function thresholdOf(
  method: ThresholdMethod,
  grid: GridLayout,
  statistics: Statistics,
): Promise<number> {
  const search = searchThreshold(method, grid, await statistics.extremes(finiteRule(grid.dtype)));
  let step = search.next();
  while (!step.done) step = search.next(await statistics.histogram(step.value));
  if (step.value !== undefined) return step.value;
  const histogram = countBySorting(await statistics.values());
  return method === "otsu" ? otsuOfIntegers(histogram) : triangleCut(histogram);
}
