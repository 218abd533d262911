import { bytesOf } from "../../core/dtype.js";
import { checkGrid, type Grid } from "../../core/grid.js";
import { setCells, slabsInto } from "../../cpu/cells.js";
import { fillGrid } from "../../cpu/grid-calls.js";
import { SLAB_CELLS } from "../../cpu/kernels/layout.js";
import { pairedSlabsOf } from "../../cpu/paired-slabs.js";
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
    setCells(job, grid);
    job.set({ meanOffset: offset });
    await job.run({
      ...pairedSlabsOf(job, checkGrid(smoothed), grid),
      kernel: "compareToMeans",
      share: 1,
      // The kernel turns the values into float32 in their place.
      slotBytes: (4 + Math.max(bytesOf(grid.dtype), 4)) * SLAB_CELLS,
      scratchBytes: 8 * SLAB_CELLS,
      results: slabsInto(grid, mask),
    });
  });
}
