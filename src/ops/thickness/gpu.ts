import { transformDistances } from "../../distance/gpu/transform.js";
import { fillGrid } from "../../gpu/grid-calls.js";
import { checkGridInput } from "../../gpu/grids.js";
import type { AnyGrid } from "../../gpu/handles.js";
import { scratchPaged } from "../../gpu/paged.js";
import type { GpuCaller } from "../../gpu/runtime.js";
import { paintThickness } from "../../measure/gpu/thickness.js";
import { fitSquares, planThickness, type ThicknessOptions } from "./plan.js";

export async function thickness(
  gpu: GpuCaller,
  grid: AnyGrid,
  options?: ThicknessOptions<unknown>,
): Promise<AnyGrid> {
  const input = checkGridInput(gpu.context, grid);
  const plan = planThickness(input, options);
  const like = { ...input, spacing: plan.spacing };
  return fillGrid(gpu, like, "float32", options, async (job, cells, result) => {
    if (cells.cells === 0) return;
    const values = scratchPaged(job, 4 * cells.cells);
    const metric = await fitSquares(plan, (scaled) =>
      job.scoped(() => transformDistances(job, cells, scaled, { kind: "squared" }, { values })),
    );
    await paintThickness(job, { ...cells, dtype: "uint32", array: values }, metric, result);
  });
}
