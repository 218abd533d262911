import { fillGrid } from "../../gpu/grid-calls.js";
import { checkGridInput } from "../../gpu/grids.js";
import type { AnyGrid } from "../../gpu/handles.js";
import { flatBox, gatherBox } from "../../gpu/paged.js";
import type { GpuCaller } from "../../gpu/runtime.js";
import { type CropOptions, planCrop } from "./plan.js";

export async function crop(
  gpu: GpuCaller,
  grid: AnyGrid,
  options: CropOptions<unknown>,
): Promise<AnyGrid> {
  const part = planCrop(checkGridInput(gpu.context, grid), options);
  // The view arrives packed. A shader copies it, since a caller's buffer may not allow copies.
  return fillGrid(gpu, part, part.dtype, options, async (job, { array }, result) => {
    for (const [index, page] of result.pages.entries()) {
      gatherBox(job, array, flatBox((index * result.pageBytes) / 4, page.size / 4), 4, page);
    }
  });
}
