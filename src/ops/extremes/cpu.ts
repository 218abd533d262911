import { checkGrid, type Grid } from "../../core/grid.js";
import { LARGE_GRID_CELLS } from "../../cpu/cells.js";
import type { CpuCaller } from "../../cpu/runtime.js";
import { findExtremes } from "../../filter/cpu/statistics.js";
import { kernels } from "../../filter/kernels.generated.js";
import { type Extremes, type ExtremesOptions, planExtremes, withPlainZeros } from "./plan.js";

export async function extremes(
  cpu: CpuCaller,
  input: Grid,
  options?: ExtremesOptions,
): Promise<Extremes> {
  const grid = checkGrid(input);
  const rule = planExtremes(grid, options);
  return cpu.run(kernels, grid.cells >= LARGE_GRID_CELLS, options, async (job) =>
    withPlainZeros(await findExtremes(job, grid, rule)),
  );
}
