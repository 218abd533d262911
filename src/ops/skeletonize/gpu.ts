import { maskRule } from "../../core/mask.js";
import { checkApartFrom } from "../../core/options.js";
import { fillGrid } from "../../gpu/grid-calls.js";
import { checkGridInput, type DeviceGrid, toDevice } from "../../gpu/grids.js";
import type { AnyGrid } from "../../gpu/handles.js";
import type { GpuJob } from "../../gpu/job.js";
import { type Paged, scratchPaged } from "../../gpu/paged.js";
import { gridResult } from "../../gpu/results.js";
import { type GpuCaller, nestedIn } from "../../gpu/runtime.js";
import type { PerLabelOption } from "../../label/plan.js";
import { listForeground, paintListed, thenDispose, valuesAt } from "../../skeleton/gpu/lists.js";
import { thin } from "../../skeleton/gpu/thin.js";
import { prune } from "../../skeleton/prune.js";
import { levelPlan, stepsOf } from "../../skeleton/rounds.js";
import { combine } from "../combine/gpu.js";
import { contacts } from "../contacts/gpu.js";
import { relabel } from "../relabel/gpu.js";
import { skeletonsOfLabels } from "./per-label.js";
import { planSkeletonize, type SkeletonizeOptions, type SkeletonizePlan } from "./plan.js";

/** `mask` is scratch memory with a byte for each pixel. Pruning is work on a graph, and so on the host. */
async function listSkeleton(
  job: GpuJob,
  grid: DeviceGrid,
  plan: SkeletonizePlan,
  mask: Paged,
): Promise<Uint32Array> {
  const levels = levelPlan(grid, plan.rule);
  const distances = await thin(job, grid, levels, mask);
  const skeleton = { ...grid, dtype: "uint8" as const, array: mask };
  const pixels = await listForeground(job, skeleton, maskRule("uint8", {}));
  if (plan.prune === 0) return pixels;
  const radii = (await valuesAt(job, distances, pixels)) as Float32Array;
  return prune({ pixels, radii }, grid.size, stepsOf(levels), plan.prune, () =>
    job.yieldToEventLoop(),
  );
}

export async function skeletonize(
  gpu: GpuCaller,
  grid: AnyGrid,
  options?: SkeletonizeOptions<unknown> & PerLabelOption,
): Promise<AnyGrid> {
  const input = checkGridInput(gpu.context, grid);
  const plan = planSkeletonize(input, options);
  if (!plan.perLabel) {
    return fillGrid(gpu, input, "uint8", options, async (job, pixels, mask) => {
      if (input.cells === 0) return;
      if (plan.prune === 0) await thin(job, pixels, levelPlan(pixels, plan.rule), mask);
      else await paintListed(job, await listSkeleton(job, pixels, plan, mask), mask);
    });
  }
  checkApartFrom(options?.out, [input.source]);
  const ofMask = { ...plan, rule: maskRule("uint8", {}) };
  return gpu.run(options, async (job) => {
    const listOf = (mask: AnyGrid, share: number): Promise<Uint32Array> =>
      nestedIn(job, share).run(undefined, async (inner) => {
        if (input.cells === 0) return new Uint32Array();
        const pixels = await toDevice(inner, checkGridInput(gpu.context, mask));
        return listSkeleton(inner, pixels, ofMask, scratchPaged(inner, input.cells));
      });
    const pixels = await skeletonsOfLabels(input, {
      contacts: (how) => contacts(nestedIn(job, 0.05), grid, how),
      skeletonOf: async (selection, share) =>
        thenDispose(await relabel(nestedIn(job, 0), grid, selection), (mask) =>
          listOf(mask, share),
        ),
    });
    const skeletons = await nestedIn(job, 0).run(undefined, async (inner) => {
      const result = gridResult(inner, input.source, input, "uint8", undefined);
      await paintListed(inner, pixels, result.array);
      return result.deliver();
    });
    return thenDispose(skeletons, (mask) =>
      combine(nestedIn(job, 1), grid, mask, { out: options?.out }),
    );
  });
}
