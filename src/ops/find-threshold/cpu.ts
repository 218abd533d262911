import { checkGrid, contiguousData, type Grid } from "../../core/grid.js";
import { LARGE_GRID_CELLS } from "../../cpu/cells.js";
import type { CpuCaller } from "../../cpu/runtime.js";
import { countHistogram, findExtremes } from "../../filter/cpu/statistics.js";
import { kernels } from "../../filter/kernels.generated.js";
import { checkMethod, type FindThresholdOptions } from "./plan.js";
import { thresholdOf } from "./search.js";

export async function findThreshold(
  cpu: CpuCaller,
  input: Grid,
  options?: FindThresholdOptions,
): Promise<number> {
  const grid = checkGrid(input);
  const method = checkMethod(options);
  return cpu.run(kernels, grid.cells >= LARGE_GRID_CELLS, options, (job) =>
    thresholdOf(method, grid, {
      extremes: (rule) => findExtremes(job, grid, rule),
      histogram: (bins) => countHistogram(job, grid, bins),
      values: async () => contiguousData(grid).slice(),
    }),
  );
}
