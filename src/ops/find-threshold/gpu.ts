import { allocate } from "../../core/dtype.js";
import { countHistogram, findExtremes } from "../../filter/gpu/statistics.js";
import { checkGridInput, toDevice } from "../../gpu/grids.js";
import type { AnyGrid } from "../../gpu/handles.js";
import { downloadPaged } from "../../gpu/paged.js";
import type { GpuCaller } from "../../gpu/runtime.js";
import { checkMethod, type FindThresholdOptions } from "./plan.js";
import { thresholdOf } from "./search.js";

export async function findThreshold(
  gpu: GpuCaller,
  input: AnyGrid,
  options?: FindThresholdOptions,
): Promise<number> {
  const checked = checkGridInput(gpu.context, input);
  const method = checkMethod(options);
  return gpu.run(options, async (job) => {
    const grid = await toDevice(job, checked);
    return thresholdOf(method, grid, {
      extremes: (rule) => findExtremes(job, grid, rule),
      histogram: (bins) => countHistogram(job, grid, bins),
      async values() {
        const values = allocate(grid.dtype, grid.cells);
        await downloadPaged(job, grid.array, values);
        return values;
      },
    });
  });
}
