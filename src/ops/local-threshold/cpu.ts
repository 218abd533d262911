import { checkGrid, type Grid } from "../../core/grid.js";
import { setCells, slabsInto, slabsOf } from "../../cpu/cells.js";
import { fillGrid } from "../../cpu/grid-calls.js";
import { SLAB_CELLS } from "../../cpu/kernels/layout.js";
import { type CpuCaller, nestedIn } from "../../cpu/runtime.js";
import { kernels } from "../../filter/kernels.generated.js";
import { smooth } from "../smooth/cpu.js";
import { type LocalThresholdOptions, planLocalThreshold } from "./plan.js";

export async function localThreshold(
  cpu: CpuCaller,
  input: Grid,
  options: LocalThresholdOptions,
): Promise<Grid<Uint8Array>> {
  const grid = checkGrid(input);
  const { offset } = planLocalThreshold(grid, options);
  const { sigma, periodic } = options;
  return fillGrid(cpu, kernels, grid, "uint8", options, async (job, mask) => {
    const smoothed = await smooth(nestedIn(job, 0.9), input, { sigma, periodic });
    const [means, values] = [slabsOf(job, checkGrid(smoothed)), slabsOf(job, grid)];
    setCells(job, grid);
    job.set({ meanOffset: offset });
    await job.run({
      kernel: "compareToMeans",
      tasks: values.tasks,
      share: 1,
      // The kernel turns the values into float32 in their place.
      slotBytes: means.slotBytes + Math.max(values.slotBytes, means.slotBytes),
      scratchBytes: 8 * SLAB_CELLS,
      fill(slab, slot) {
        means.fill(slab, slot);
        values.fill(slab, slot + means.slotBytes);
      },
      results: slabsInto(grid, mask),
    });
  });
}
