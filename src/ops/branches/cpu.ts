import { checkGrid, type Grid } from "../../core/grid.js";
import { maskRule } from "../../core/mask.js";
import { LARGE_GRID_CELLS } from "../../cpu/cells.js";
import type { CpuCaller } from "../../cpu/runtime.js";
import { listForeground, valuesAt } from "../../skeleton/cpu/lists.js";
import { kernels } from "../../skeleton/kernels.generated.js";
import { type Branches, type BranchesOptions, planBranches } from "./plan.js";
import { branchTable } from "./table.js";

export async function branches(
  cpu: CpuCaller,
  skeleton: Grid,
  options?: BranchesOptions,
): Promise<Branches> {
  const grid = checkGrid(skeleton, "skeleton");
  const radiusGrid = planBranches(grid, options, checkGrid);
  return cpu.run(kernels, grid.cells >= LARGE_GRID_CELLS, options, async (job) => {
    const pixels = await listForeground(job, grid, maskRule(grid.dtype, {}));
    const [values, radii] = [valuesAt(grid, pixels), radiusGrid && valuesAt(radiusGrid, pixels)];
    return branchTable(grid, { pixels, values, radii }, () => job.yieldToEventLoop());
  });
}
