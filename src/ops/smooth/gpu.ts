import { smoothCells } from "../../filter/gpu/smooth.js";
import { fillGrid } from "../../gpu/grid-calls.js";
import { checkGridInput } from "../../gpu/grids.js";
import type { AnyGrid } from "../../gpu/handles.js";
import type { GpuCaller } from "../../gpu/runtime.js";
import { planSmooth, type SmoothOptions } from "./plan.js";

export async function smooth(
  gpu: GpuCaller,
  grid: AnyGrid,
  options: SmoothOptions<unknown>,
): Promise<AnyGrid> {
  const input = checkGridInput(gpu.context, grid);
  const plan = planSmooth(input, options);
  return fillGrid(gpu, input, "float32", options, async (job, cells, values) => {
    if (cells.cells > 0) await smoothCells(job, cells, plan, values);
  });
}
