import { intoColumns } from "../../core/columns.js";
import { checkGridInput, toDevice } from "../../gpu/grids.js";
import type { AnyGrid } from "../../gpu/handles.js";
import type { GpuCaller } from "../../gpu/runtime.js";
import { surfaceSquaresOnGpu } from "../../measure/gpu/surface-distances.js";
import { tallyOnGpu } from "../../measure/gpu/tally.js";
import { pairColumnsOf } from "../../measure/tally.js";
import { keysOf } from "../measure/gpu-keys.js";
import { overlapsOf } from "../overlaps/plan.js";
import { type CompareMasksOptions, type MaskComparison, planCompareMasks } from "./plan.js";
import { scoresOf } from "./scores.js";

export async function compareMasks(
  gpu: GpuCaller,
  truth: AnyGrid,
  found: AnyGrid,
  options?: CompareMasksOptions,
): Promise<MaskComparison> {
  const one = checkGridInput(gpu.context, truth, "truth");
  const other = checkGridInput(gpu.context, found, "found");
  const plan = planCompareMasks(one, other, options);
  return gpu.run(options, async (job) => {
    const first = await keysOf(job, await toDevice(job, { ...one, spacing: plan.spacing }));
    const second = await keysOf(job, await toDevice(job, other));
    const records = await tallyOnGpu(job, { kind: "overlaps" }, first, second);
    const overlaps = overlapsOf(first.keying, second.keying, pairColumnsOf(records));
    const scores = scoresOf(overlaps, await surfaceSquaresOnGpu(job, first, second), plan);
    return intoColumns(scores, options?.out, [one.source, other.source]);
  });
}
