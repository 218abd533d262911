import { allocate, type TypedArray } from "../../core/dtype.js";
import { checkGrid, type Grid, type HostGrid } from "../../core/grid.js";
import { maskRule } from "../../core/mask.js";
import { elementOf } from "../../cpu/cells.js";
import { fillGrid } from "../../cpu/grid-calls.js";
import { type CpuCaller, nestedIn, runInParallel } from "../../cpu/runtime.js";
import { checkDistanceInput } from "../../distance/cpu/transform.js";
import type { PerLabelOption } from "../../label/plan.js";
import { type SkeletonJob, thin } from "../../skeleton/cpu/thin.js";
import { kernels } from "../../skeleton/kernels.generated.js";
import { prune } from "../../skeleton/prune.js";
import { levelPlan, stepsOf } from "../../skeleton/rounds.js";
import { contacts } from "../contacts/cpu.js";
import { relabel } from "../relabel/cpu.js";
import { skeletonsOfLabels } from "./per-label.js";
import { planSkeletonize, type SkeletonizeOptions, type SkeletonizePlan } from "./plan.js";

async function listSkeleton(
  job: SkeletonJob,
  grid: HostGrid,
  plan: SkeletonizePlan,
): Promise<Uint32Array> {
  const levels = levelPlan(grid, plan.rule);
  const thinned = await thin(job, grid, levels);
  if (plan.prune === 0) return thinned.pixels;
  return prune(thinned, grid.size, stepsOf(levels), plan.prune, () => job.yieldToEventLoop());
}

export async function skeletonize(
  cpu: CpuCaller,
  input: Grid,
  options?: SkeletonizeOptions<Grid> & PerLabelOption,
): Promise<Grid> {
  const grid = checkDistanceInput(input);
  const plan = planSkeletonize(grid, options);
  const dtype = plan.perLabel ? grid.dtype : "uint8";
  return fillGrid(cpu, kernels, grid, dtype, options, async (job, data: TypedArray) => {
    if (options?.out) data.fill(allocate(dtype, 1)[0] as never);
    if (!plan.perLabel) {
      const pixels = await listSkeleton(job, grid, plan);
      for (let at = 0; at < pixels.length; at++) data[pixels[at]] = 1;
      return;
    }
    const ofMask = { ...plan, rule: maskRule("uint8", {}) };
    const pixels = await skeletonsOfLabels(grid, {
      contacts: (how) => contacts(nestedIn(job, 0.05), input, how),
      async skeletonOf(selection, share) {
        const mask = checkGrid(await relabel(nestedIn(job, 0), input, selection));
        return runInParallel(nestedIn(job, share), kernels, (inner) =>
          listSkeleton(inner, mask, ofMask),
        );
      },
    });
    for (const pixel of pixels) data[pixel] = grid.data[elementOf(grid, pixel)];
  });
}
