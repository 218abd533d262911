import type { Value } from "../../core/mask.js";
import type { RegionTable } from "../../core/table.js";
import { transformDistances } from "../../distance/gpu/transform.js";
import { sitePlan } from "../../distance/plan.js";
import type { DeviceGrid } from "../../gpu/grids.js";
import type { GpuJob } from "../../gpu/job.js";
import { scratchPaged } from "../../gpu/paged.js";
import { windowWeightsOf } from "../../measure/crofton.js";
import { deviationsOnGpu } from "../../measure/gpu/deviations.js";
import { feretsOnGpu } from "../../measure/gpu/feret.js";
import { hullsOnGpu } from "../../measure/gpu/hulls.js";
import { toKeys } from "../../measure/gpu/keys.js";
import { mediansOnGpu } from "../../measure/gpu/ranks.js";
import { tallyOnGpu } from "../../measure/gpu/tally.js";
import { PLAIN_KEYS } from "../../measure/keys.js";
import { hullColumnsOf, shapesOf, sumsOf } from "../../measure/shapes.js";
import { inscribedOptions, keyingOfTable, withShapes } from "./plan.js";

/** Adds the shape columns to the table of a grid of labels. */
export async function addShapes(
  job: GpuJob,
  table: RegionTable,
  labels: DeviceGrid,
  intensity: DeviceGrid | undefined,
  { background, out }: { background?: Value; out?: RegionTable },
  inputs: readonly unknown[],
): Promise<RegionTable> {
  const keys = await toKeys(job, labels, keyingOfTable(labels, table, background));
  const values = scratchPaged(job, 4 * labels.cells);
  const plan = sitePlan(keys.grid, inscribedOptions(keys.keying.blank));
  await transformDistances(job, keys.grid, plan, { kind: "distance" }, { values });
  // The bits of distances order as they do.
  const bits = { grid: { ...keys.grid, array: values }, keying: PLAIN_KEYS };
  const { weights, unit } = windowWeightsOf(labels);
  const records = await tallyOnGpu(job, { kind: "shapes", weights }, keys, bits);
  job.release(...values.pages);
  const sums = sumsOf(records, unit);
  const hullColumns =
    labels.shape.length === 2
      ? hullColumnsOf(table, labels, await hullsOnGpu(job, keys, sums.keys, table))
      : { feret: await feretsOnGpu(job, keys, sums.keys, table) };
  const spreads = intensity && {
    deviation: await deviationsOnGpu(job, keys, sums.keys, intensity, table.intensity!),
    median: await mediansOnGpu(job, keys, sums.keys, intensity),
  };
  const shapes = shapesOf(table, labels, sums, new Float32Array(sums.peaks.buffer), hullColumns);
  return withShapes(table, shapes, spreads, out, inputs);
}
