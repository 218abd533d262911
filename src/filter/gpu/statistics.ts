// The extremes and the histogram of a grid.
import { bytesOf, isBigInt } from "../../core/dtype.js";
import type { MaskRule } from "../../core/mask.js";
import type { Bins } from "../../core/otsu.js";
import type { Arguments } from "../../gpu/encoder.js";
import { cellConstants, type DeviceGrid, ruleUniforms, wordsOf } from "../../gpu/grids.js";
import { type GpuJob, GROUP_SIZE } from "../../gpu/job.js";
import {
  joinWide,
  orderKeyOf,
  orderUniforms,
  splitWide,
  valueOfOrderKey,
} from "../../gpu/order-keys.js";
import type { Shader } from "../../gpu/shader.js";
import { type Extremes, finiteRule, NO_EXTREMES } from "../extremes.js";
import type { AnyBins, StepBins } from "../histograms.js";
import { WORDS_PER_STEP_BIN } from "../kernels/layout.js";
import * as shaders from "../shaders.generated.js";

/** Enough to fill a large GPU, and few enough that the host joins their results in no time. */
const MOST_GROUPS = 1024;
const LEAST_CELLS_PER_LANE = 16;

/** The arguments of `shares.wgsl` and of the cells, for each page of a grid. */
function sharesOf(
  { array, dtype, cells }: DeviceGrid,
  rule: MaskRule,
): { groups: number; args: Arguments }[] {
  const pageCells = array.pageBytes / bytesOf(dtype);
  const uniforms = { rule: ruleUniforms(dtype, rule), order: orderUniforms(dtype) };
  return array.pages.map((page, index) => {
    const own = Math.min(pageCells, cells - index * pageCells);
    const groups = Math.min(Math.ceil(own / (GROUP_SIZE * LEAST_CELLS_PER_LANE)), MOST_GROUPS);
    return { groups, args: { ...uniforms, cells: page, shares: { cells: own, groups } } };
  });
}

export async function findExtremes(
  job: GpuJob,
  grid: DeviceGrid,
  rule: MaskRule,
): Promise<Extremes> {
  let [least, greatest, count] = [[2 ** 32, 2 ** 32], [-1, -1], 0];
  for (const { groups, args } of sharesOf(grid, rule)) {
    const found = job.scratch(20 * groups);
    job.dispatch(shaders.findExtremes, groups, { ...args, found }, cellConstants(grid.dtype));
    const words = await job.readWords(found, 5 * groups);
    job.release(found);
    for (let at = 0; at < words.length; at += 5) {
      if ((words[at + 1] - least[1] || words[at] - least[0]) < 0)
        least = [words[at], words[at + 1]];
      if ((words[at + 3] - greatest[1] || words[at + 2] - greatest[0]) > 0)
        greatest = [words[at + 2], words[at + 3]];
      count += words[at + 4];
    }
  }
  const coversAll = count === grid.cells;
  if (count === 0) return { ...NO_EXTREMES, coversAll };
  const [min, max] = [least, greatest].map(([low, high]) =>
    valueOfOrderKey(grid.dtype, joinWide(low, high)),
  );
  return { min, max, coversAll };
}

async function countBins(job: GpuJob, grid: DeviceGrid, bins: Bins): Promise<Float64Array> {
  const { dtype } = grid;
  const edges =
    bins.edges &&
    (await job.table(BigUint64Array.from(bins.edges, (edge) => orderKeyOf(dtype, edge))));
  const least = isBigInt(dtype)
    ? wordsOf("float64", -bins.min)
    : splitWide(orderKeyOf(dtype, bins.min));
  return addUp(job, grid, shaders.countBins, bins.count, 1, (first, count) => ({
    window: { least, first, count },
    edges,
  }));
}

function sumSteps(job: GpuJob, grid: DeviceGrid, bins: StepBins): Promise<Float64Array> {
  const { valueScale, origin, stepBits, shift } = bins;
  return addUp(job, grid, shaders.sumSteps, bins.count, WORDS_PER_STEP_BIN, (first, count) => ({
    window: {
      valueScale: wordsOf("float64", valueScale),
      negatedOrigin: wordsOf("float64", -origin),
      first: splitWide(BigInt(bins.first + first * 2 ** shift)),
      stepBits,
      shift,
      count,
    },
  }));
}

/** Runs a pass that adds to `counts`, for as many bins at a time as fit a binding. */
async function addUp(
  job: GpuJob,
  grid: DeviceGrid,
  shader: Shader,
  bins: number,
  wordsPerBin: number,
  argumentsOf: (first: number, count: number) => Arguments,
): Promise<Float64Array> {
  const totals = new Float64Array(wordsPerBin * bins);
  const most = Math.floor(job.context.bindingBytes / 4 / wordsPerBin);
  for (let first = 0; first < bins; first += most) {
    const count = Math.min(most, bins - first);
    const counts = job.zeros(4 * wordsPerBin * count);
    for (const { groups, args } of sharesOf(grid, finiteRule(grid.dtype))) {
      const all = { ...args, ...argumentsOf(first, count), counts };
      job.dispatch(shader, groups, all, cellConstants(grid.dtype));
    }
    totals.set(await job.readWords(counts, wordsPerBin * count), wordsPerBin * first);
    job.release(counts);
  }
  return totals;
}

export function countHistogram(
  job: GpuJob,
  grid: DeviceGrid,
  bins: AnyBins,
): Promise<Float64Array> {
  return "shift" in bins ? sumSteps(job, grid, bins) : countBins(job, grid, bins);
}
