import { bytesOf } from "../../core/dtype.js";
import { checkGrid, type Grid } from "../../core/grid.js";
import { setRule, slabsInto, slabsOf } from "../../cpu/cells.js";
import { fillGrid } from "../../cpu/grid-calls.js";
import { SLAB_CELLS } from "../../cpu/kernels/layout.js";
import type { CpuCaller } from "../../cpu/runtime.js";
import { kernels } from "./kernels.generated.js";
import { planRelabel, type RelabelOptions } from "./plan.js";

export async function relabel(
  cpu: CpuCaller,
  input: Grid,
  options?: RelabelOptions,
): Promise<Grid> {
  const grid = checkGrid(input);
  const { dtype, table, dropped, isMask, rule } = planRelabel(grid, options);
  return fillGrid(cpu, kernels, grid, dtype, options, (job, data) => {
    const address = table ? job.allocate(table.words.byteLength) : 0;
    if (table) job.write(address, table.words);
    setRule(job, grid, rule);
    job.set({ table: address, shift: table?.shift ?? 0, isMask });
    job.set({ drops: dropped !== undefined, dropped: dropped ?? 0 });
    const [values, resultBytes] = [slabsOf(job, grid), SLAB_CELLS * bytesOf(dtype)];
    return job.run({
      kernel: "relabelSlab",
      tasks: values.tasks,
      share: 1,
      slotBytes: resultBytes + values.slotBytes,
      scratchBytes: SLAB_CELLS / 8,
      fill: (slab, slot) => values.fill(slab, slot + resultBytes),
      results: slabsInto(grid, data),
    });
  });
}
