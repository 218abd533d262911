// Otsu's threshold with the bins, and the float32 roundings, of scikit-image's `threshold_otsu`.
import { type DType, isFloat, type TypedArray } from "./dtype.js";
import { invalid } from "./errors.js";
import { checkGrid, contiguousData, type Grid, type GridLayout, showShape } from "./grid.js";
import { refuseOptions } from "./options.js";
import { finiteRangeOf } from "./value-range.js";

type Round = (value: number) => number;

export interface Histogram {
  readonly counts: ArrayLike<number>;
  readonly centers: ArrayLike<number>;
}

/** Integers have a bin for each value from `min` on. A float is in the last bin whose edge it reaches. */
export interface Bins {
  readonly min: number;
  readonly max: number;
  readonly count: number;
  readonly edges?: Float64Array;
}

const FLOAT_BINS = 256;
/** Over a wider range, only the integers that occur get a bin. */
const WIDEST_COUNTED_RANGE = 2 ** 20;

const unrounded: Round = (value) => value;
const roundingOf = (dtype: DType): Round => (dtype === "float32" ? Math.fround : unrounded);

/** A power of two, which changes no rounding, under which the sums of large floats do not overflow. */
function scaleFor(min: number, max: number): number {
  return 2 ** -Math.max(0, Math.ceil(Math.log2(Math.max(-min, max))) - 20);
}

/** The bins between a grid's finite extremes, or nothing if its values must be sorted instead. */
export function binsFor(
  { dtype, shape }: Pick<GridLayout, "dtype" | "shape">,
  min: number,
  max: number,
): Bins | undefined {
  if (min > max) {
    throw invalid(`this ${showShape(shape)} grid has no finite value: give a threshold yourself`);
  }
  if (!isFloat(dtype))
    return max - min > WIDEST_COUNTED_RANGE ? undefined : { min, max, count: max - min + 1 };
  const round = roundingOf(dtype);
  const scale = scaleFor(min, max);
  const step = round(round(max * scale - min * scale) / FLOAT_BINS);
  const edgeOf = (bin: number): number => round(round(bin * step) + min * scale) / scale;
  const edges = new Float64Array(FLOAT_BINS).map((_, bin) => edgeOf(bin));
  return { min, max, count: FLOAT_BINS, edges };
}

function countBins(values: TypedArray, { min, max, count, edges }: Bins): Float64Array {
  const counts = new Float64Array(count);
  if (!edges) {
    for (let cell = 0; cell < values.length; cell++) counts[Number(values[cell]) - min]++;
    return counts;
  }
  for (let cell = 0; cell < values.length; cell++) {
    const value = values[cell] as number;
    if (!Number.isFinite(value)) continue;
    let bin = Math.min(
      Math.floor(((value / 2 - min / 2) / (max / 2 - min / 2)) * count) || 0,
      count - 1,
    );
    while (value < edges[bin]) bin--;
    while (value >= edges[bin + 1]) bin++;
    counts[bin]++;
  }
  return counts;
}

/** The centre of each bin, times `scaleFor` if they are bins of floats. */
function scaledCenters(dtype: DType, { min, max, count, edges }: Bins): Float64Array {
  if (!edges) {
    const centers = new Float64Array(count);
    for (let bin = 0; bin < count; bin++) centers[bin] = min + bin;
    return centers;
  }
  const [round, scale] = [roundingOf(dtype), scaleFor(min, max)];
  return edges.map((edge, bin) => round(edge * scale + (edges[bin + 1] ?? max) * scale) / 2);
}

const scaleOf = ({ min, max, edges }: Bins): number => (edges ? scaleFor(min, max) : 1);

export function centerOf(dtype: DType, bins: Bins, bin: number): number {
  return scaledCenters(dtype, bins)[bin] / scaleOf(bins);
}

/** The threshold of counted bins. */
export function otsuOfCounts(dtype: DType, bins: Bins, counts: Float64Array): number {
  if (bins.min === bins.max) return bins.min;
  return (
    bestCut({ counts, centers: scaledCenters(dtype, bins) }, roundingOf(dtype)) / scaleOf(bins)
  );
}

/** A bin for each value that occurs, for integers that `binsFor` has no bins for. Sorts them in place. */
export function countBySorting(values: TypedArray): Histogram {
  const [counts, centers]: number[][] = [[], []];
  for (const value of values.sort()) {
    if (Number(value) === centers.at(-1)) counts[counts.length - 1]++;
    else counts[centers.push(Number(value)) - 1] = 1;
  }
  return { counts, centers };
}

/** The threshold of what `countBySorting` gives. */
export function otsuOfIntegers(histogram: Histogram): number {
  return bestCut(histogram, unrounded);
}

/** The first bin after which a cut gives the greatest variance between the two classes. */
function bestCut({ counts, centers }: Histogram, round: Round): number {
  const bins = counts.length;
  // For each bin, the weight and the mean of it and all later ones.
  const high = new Float64Array(2 * bins);
  for (let bin = bins - 1, weight = 0, sum = 0; bin > 0; bin--) {
    const count = Math.fround(counts[bin]);
    high[2 * bin] = weight = Math.fround(weight + count);
    sum = round(sum + round(count * centers[bin]));
    high[2 * bin + 1] = round(sum / weight);
  }
  let [best, greatest] = [0, -1];
  for (let bin = 0, weight = 0, sum = 0; bin + 1 < bins; bin++) {
    if (counts[bin] === 0) continue;
    const count = Math.fround(counts[bin]);
    weight = Math.fround(weight + count);
    sum = round(sum + round(count * centers[bin]));
    const apart = round(round(sum / weight) - high[2 * bin + 3]);
    const variance = round(Math.fround(weight * high[2 * bin + 2]) * round(apart * apart));
    if (!(variance > greatest)) continue;
    best = bin;
    greatest = variance;
  }
  return centers[best];
}

/** The value that best parts a grid in two, for `threshold`. NaN and infinities are left out. */
export function otsu(input: Grid): number;
export function otsu(input: Grid, extra?: unknown): number {
  refuseOptions("otsu", extra);
  const grid = checkGrid(input);
  const values = contiguousData(grid);
  const [min, max] = finiteRangeOf(values);
  const bins = binsFor(grid, min, max);
  return bins
    ? otsuOfCounts(grid.dtype, bins, countBins(values, bins))
    : otsuOfIntegers(countBySorting(values.slice()));
}
