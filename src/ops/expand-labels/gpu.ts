import { checkApartFrom } from "../../core/options.js";
import { transformDistances } from "../../distance/gpu/transform.js";
import type { NearnessPlan } from "../../distance/plan.js";
import { floodNearest } from "../../flood/floods.js";
import { GpuFlood } from "../../flood/gpu/passes.js";
import { fillGrid } from "../../gpu/grid-calls.js";
import { checkGridInput, type DeviceGrid, toDevice } from "../../gpu/grids.js";
import type { AnyGrid } from "../../gpu/handles.js";
import type { GpuJob } from "../../gpu/job.js";
import { type Paged, scratchPaged } from "../../gpu/paged.js";
import type { GpuCaller } from "../../gpu/runtime.js";
import { copyFromSites } from "../../gpu/sites.js";
import { type ExpandLabelsOptions, pathsWithin, planExpandLabels } from "./plan.js";

export async function expandLabels(
  gpu: GpuCaller,
  labels: AnyGrid,
  options: ExpandLabelsOptions<unknown, AnyGrid>,
): Promise<AnyGrid> {
  const input = checkGridInput(gpu.context, labels, "labels");
  const plan = planExpandLabels(input, options);
  const within =
    options.within === undefined
      ? undefined
      : checkGridInput(gpu.context, options.within, "within");
  const paths = within && pathsWithin(input, within, plan, options.distance);
  checkApartFrom(options.out, [within?.source]);
  const like = { ...input, spacing: plan.spacing };
  return fillGrid(gpu, like, input.dtype, options, async (job, grid, result) => {
    if (grid.cells === 0) return;
    if (paths) {
      const ways = { ...paths, grid: await toDevice(job, paths.grid), sources: grid };
      const seeds = await floodNearest(new GpuFlood(job, grid, paths), ways);
      return copyFromSites(job, grid, seeds, { firstSite: 1, keepsOwn: true }, result);
    }
    await writeExpanded(job, grid, plan, result);
  });
}

/** Gives each pixel the label that is nearest in a straight line, if that is near enough. */
export async function writeExpanded(
  job: GpuJob,
  grid: DeviceGrid,
  plan: NearnessPlan,
  result: Paged,
): Promise<void> {
  const sites = scratchPaged(job, 4 * grid.cells);
  const finish = { kind: "near", squaredLimit: plan.squaredLimit } as const;
  await transformDistances(job, grid, plan, finish, { values: sites }, true);
  copyFromSites(job, grid, sites, { firstSite: 0, keepsOwn: true }, result);
}
