import type { TypedArray } from "../../core/dtype.js";
import { checkGrid, type Grid, gridLike, type HostGrid } from "../../core/grid.js";
import { labelTypeFor } from "../../core/label-types.js";
import type { CallOptions } from "../../core/options.js";
import { slabRange } from "../../cpu/cells.js";
import { SLAB_CELLS } from "../../cpu/kernels/layout.js";
import { mapPages, resultFor } from "../../cpu/results.js";
import { runOnGrid } from "../../cpu/grid-calls.js";
import type { CpuCaller } from "../../cpu/runtime.js";
import { chooseBySize } from "../../label/choices.js";
import { labelRuns, type Rename } from "../../label/cpu/components.js";
import { paintSlabs } from "../../label/cpu/paint.js";
import { kernels } from "../../label/kernels.generated.js";
import type { LabelPlan, Labels } from "../../label/plan.js";
import { type LabelOptions, type LabelTypeOption, planLabel } from "./plan.js";

/** Labels a grid that has been checked, into `data`. Gives the count. */
export async function labelInto(
  cpu: CpuCaller,
  grid: HostGrid,
  plan: LabelPlan,
  data: Uint32Array,
): Promise<number> {
  const count = await runOnGrid(cpu, kernels, grid, undefined, async (job) => {
    const count = await labelRuns(job, grid, plan, chooseBySize(plan));
    await paintSlabs(job, grid, data, { kernel: "paintSlab" });
    return count;
  });
  return count ?? 0;
}

/** The array for the labels of a call that gives `Labels`. */
export function labelArray(
  cpu: CpuCaller,
  grid: HostGrid,
  options: CallOptions<Labels<Grid>> | undefined,
): Uint32Array {
  return resultFor(cpu, "uint32", grid.cells, options?.out, (out) => out.labels?.data, [grid.data]);
}

/** `label`, with other numbers for the components if `rename` is given. */
export async function labelRenamed(
  cpu: CpuCaller,
  input: Grid,
  options: (LabelOptions<Labels<Grid>> & LabelTypeOption) | undefined,
  rename: Rename | undefined,
): Promise<Labels> {
  const grid = checkGrid(input);
  const plan = planLabel(grid, options);
  const out = options?.out;
  const arrayFor = (count: number): TypedArray =>
    resultFor(cpu, labelTypeFor(plan.dtype, count), grid.cells, out, (old) => old.labels?.data, [
      grid.data,
    ]);
  // Only the smallest type must wait for the count.
  let data = plan.dtype === "smallest" ? undefined : arrayFor(0);
  const count = await runOnGrid(cpu, kernels, grid, options, async (job) => {
    const mapping = data && mapPages(job, out, data);
    const count = await labelRuns(job, grid, plan, chooseBySize(plan), rename);
    // A count that the chosen type cannot hold is refused.
    labelTypeFor(plan.dtype, count);
    const cells = (data ??= arrayFor(count));
    await (mapping ?? mapPages(job, out, cells));
    const narrowTo = cells.BYTES_PER_ELEMENT < 4 ? cells.BYTES_PER_ELEMENT : 0;
    await paintSlabs(job, grid, cells, {
      kernel: "paintSlab",
      slotBytes: 4 * SLAB_CELLS,
      results: (slab, slot) => [[slot, cells.subarray(...slabRange(grid, slab)), narrowTo]],
    });
    return count;
  });
  return { labels: gridLike(grid, data ?? arrayFor(0)), count: count ?? 0 } as Labels;
}

export function label(
  cpu: CpuCaller,
  input: Grid,
  options?: LabelOptions<Labels<Grid>> & LabelTypeOption,
): Promise<Labels> {
  return labelRenamed(cpu, input, options, undefined);
}
