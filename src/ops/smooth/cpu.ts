import { checkGrid, type Grid } from "../../core/grid.js";
import { fillGrid } from "../../cpu/grid-calls.js";
import type { CpuCaller } from "../../cpu/runtime.js";
import { smoothCells } from "../../filter/cpu/smooth.js";
import { kernels } from "../../filter/kernels.generated.js";
import { planSmooth, type SmoothOptions } from "./plan.js";

export async function smooth(
  cpu: CpuCaller,
  input: Grid,
  options: SmoothOptions,
): Promise<Grid<Float32Array>> {
  const grid = checkGrid(input);
  const plan = planSmooth(grid, options);
  return fillGrid(cpu, kernels, grid, "float32", options, (job, data) =>
    smoothCells(job, grid, plan, data),
  );
}
