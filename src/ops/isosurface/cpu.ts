import { checkGrid, type Grid } from "../../core/grid.js";
import { checkApartFrom } from "../../core/options.js";
import { LARGE_GRID_CELLS } from "../../cpu/cells.js";
import type { CpuCaller } from "../../cpu/runtime.js";
import { surfaceAtLevel } from "../../mesh/cpu/surfaces.js";
import { kernels } from "../../mesh/kernels.generated.js";
import { type IsosurfaceOptions, planIsosurface, type Surface } from "./plan.js";

export async function isosurface(
  cpu: CpuCaller,
  input: Grid,
  options: IsosurfaceOptions,
): Promise<Surface> {
  const grid = checkGrid(input);
  const plan = planIsosurface(grid, options);
  for (const part of Object.values(options.out ?? {})) checkApartFrom(part, [grid.data]);
  return cpu.run(kernels, grid.cells >= LARGE_GRID_CELLS, options, (job) =>
    surfaceAtLevel(job, grid, plan, options.out),
  );
}
