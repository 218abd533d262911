import { bytesOf, type TypedArray } from "../../core/dtype.js";
import { checkGrid, type Grid } from "../../core/grid.js";
import { checkApartFrom } from "../../core/options.js";
import { setRule, slabsInto } from "../../cpu/cells.js";
import { fillGrid } from "../../cpu/grid-calls.js";
import { SLAB_CELLS } from "../../cpu/kernels/layout.js";
import { pairedSlabsOf } from "../../cpu/paired-slabs.js";
import type { CpuCaller } from "../../cpu/runtime.js";
import { kernels } from "./kernels.generated.js";
import { type CombineOptions, planCombine } from "./plan.js";

export async function combine<T extends TypedArray>(
  cpu: CpuCaller,
  input: Grid<T>,
  maskInput: Grid,
  options?: CombineOptions,
): Promise<Grid<T>> {
  const [grid, mask] = [checkGrid(input), checkGrid(maskInput, "mask")];
  const rule = planCombine(grid, mask, options);
  checkApartFrom(options?.out, [mask.data]);
  return fillGrid(cpu, kernels, grid, grid.dtype, options, (job, data) => {
    setRule(job, mask, rule);
    job.set({ valueBytes: bytesOf(grid.dtype) });
    return job.run({
      ...pairedSlabsOf(job, grid, mask),
      kernel: "keepForeground",
      share: 1,
      scratchBytes: SLAB_CELLS / 8 + 8,
      results: slabsInto(grid, data),
    });
  }) as Promise<Grid<T>>;
}
