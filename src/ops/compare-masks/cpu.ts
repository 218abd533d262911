import { intoColumns } from "../../core/columns.js";
import { checkGrid, type Grid } from "../../core/grid.js";
import { LARGE_GRID_CELLS } from "../../cpu/cells.js";
import type { CpuCaller } from "../../cpu/runtime.js";
import { surfaceSquaresOnCpu } from "../../measure/cpu/surface-distances.js";
import { tallyOnCpu } from "../../measure/cpu/tally.js";
import { kernels } from "../../measure/kernels.generated.js";
import { pairColumnsOf } from "../../measure/tally.js";
import { keysOf } from "../measure/cpu-keys.js";
import { overlapsOf } from "../overlaps/plan.js";
import { type CompareMasksOptions, type MaskComparison, planCompareMasks } from "./plan.js";
import { scoresOf } from "./scores.js";

export async function compareMasks(
  cpu: CpuCaller,
  truth: Grid,
  found: Grid,
  options?: CompareMasksOptions,
): Promise<MaskComparison> {
  const [one, other] = [checkGrid(truth, "truth"), checkGrid(found, "found")];
  const plan = planCompareMasks(one, other, options);
  return cpu.run(kernels, one.cells >= LARGE_GRID_CELLS, options, async (job) => {
    const first = await keysOf(job, { ...one, spacing: plan.spacing });
    const second = await keysOf(job, other);
    const records = await tallyOnCpu(job, { kind: "overlaps" }, first, second, { share: 0.1 });
    const overlaps = overlapsOf(first.keying, second.keying, pairColumnsOf(records));
    const scores = scoresOf(overlaps, await surfaceSquaresOnCpu(job, first, second), plan);
    return intoColumns(scores, options?.out, [one.data, other.data]);
  });
}
