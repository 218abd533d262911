import { checkApartFrom } from "../../core/options.js";
import { GpuFlood } from "../../flood/gpu/passes.js";
import { fillGrid } from "../../gpu/grid-calls.js";
import { checkGridInput, checkInputBeside, toDevice } from "../../gpu/grids.js";
import type { AnyGrid } from "../../gpu/handles.js";
import type { GpuCaller } from "../../gpu/runtime.js";
import { copyFromSites } from "../../gpu/sites.js";
import { writeExpanded } from "../expand-labels/gpu.js";
import { planExpandLabels } from "../expand-labels/plan.js";
import { floodSeeds, type GrowGrids, type GrowOptions, planGrow } from "./plan.js";

export async function grow(
  gpu: GpuCaller,
  grid: AnyGrid,
  options?: GrowOptions<unknown, AnyGrid>,
): Promise<AnyGrid> {
  const input = checkGridInput(gpu.context, grid, "seeds");
  const inputs = {
    seeds: input,
    within: checkInputBeside(gpu.context, input, options?.within, "within"),
    along: checkInputBeside(gpu.context, input, options?.along, "along"),
  };
  const plan = planGrow(inputs, options);
  const { distance, spacing } = plan;
  checkApartFrom(options?.out, [inputs.within?.source, inputs.along?.source]);
  return fillGrid(gpu, { ...input, spacing }, input.dtype, options, async (job, seeds, result) => {
    if (seeds.cells === 0) return;
    const fill = (grids: GrowGrids<typeof seeds>): Promise<void> =>
      job.scoped(async () => {
        if (!grids.within && !grids.along)
          return writeExpanded(job, seeds, planExpandLabels(seeds, { distance }), result);
        const field = await floodSeeds(new GpuFlood(job, seeds, plan), grids, plan);
        copyFromSites(job, seeds, field, { firstSite: 1, keepsOwn: true }, result);
      });
    const within = inputs.within && (await toDevice(job, inputs.within));
    const along = inputs.along && (await toDevice(job, inputs.along));
    if (!along || distance === Infinity) return fill({ seeds, within, along });
    // The result's memory holds the pixels that are near enough, until the flood has read them.
    await fill({ seeds, within, along: undefined });
    await fill({ seeds, within: { ...seeds, array: result }, along });
  });
}
