// Writes the labelled runs to the cells of a result.
import type { TypedArray } from "../../core/dtype.js";
import type { Grid, HostGrid } from "../../core/grid.js";
import type { CallOptions } from "../../core/options.js";
import { asCells, slabCount, slabRange, slabsInto, writeCells } from "../../cpu/cells.js";
import { fillGrid } from "../../cpu/grid-calls.js";
import { SLAB_CELLS } from "../../cpu/kernels/layout.js";
import type { CpuCaller } from "../../cpu/runtime.js";
import type { Dispatch } from "../../cpu/dispatch.js";
import { type Choice, chooseBySize } from "../choices.js";
import { type Kernel, kernels } from "../kernels.generated.js";
import type { ErasePlan, LabelPlan, Labels } from "../plan.js";
import { type LabelJob, labelRuns } from "./components.js";

/** Runs a kernel that leaves each slab of `result` in its slot. */
export function paintSlabs(
  job: LabelJob,
  grid: HostGrid,
  result: TypedArray,
  dispatch: Omit<Dispatch<Kernel>, "tasks">,
): Promise<void> {
  return job.run({
    tasks: slabCount(grid),
    share: 1,
    slotBytes: SLAB_CELLS * result.BYTES_PER_ELEMENT,
    results: slabsInto(grid, result),
    ...dispatch,
  });
}

/** The labels of the components within the plan's sizes, in a new grid. */
export async function paintComponents(
  cpu: CpuCaller,
  grid: HostGrid,
  plan: LabelPlan,
): Promise<Labels> {
  let count = 0;
  const labels = await fillGrid(cpu, kernels, grid, "uint32", {}, async (job, data) => {
    count = await labelRuns(job, grid, plan, chooseBySize(plan));
    await paintSlabs(job, grid, data, { kernel: "paintSlab" });
  });
  return { labels, count };
}

/** Copies the grid without the chosen components. */
export function eraseComponents<T extends TypedArray>(
  cpu: CpuCaller,
  grid: HostGrid,
  plan: ErasePlan,
  choose: Choice,
  options: CallOptions<Grid> | undefined,
): Promise<Grid<T>> {
  return fillGrid(cpu, kernels, grid, grid.dtype, options, async (job, data) => {
    await labelRuns(job, grid, plan, choose);
    const blank = job.allocate(8);
    job.write(blank, asCells(grid.dtype, plan.blank));
    job.set({ blank });
    await paintSlabs(job, grid, data, {
      kernel: "eraseSlab",
      scratchBytes: 4 * SLAB_CELLS,
      fill: (slab, slot) => writeCells(job, slot, grid, ...slabRange(grid, slab)),
    });
  }) as Promise<Grid<T>>;
}
