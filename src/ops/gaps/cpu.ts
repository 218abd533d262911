import { intoColumns } from "../../core/columns.js";
import type { TypedArray } from "../../core/dtype.js";
import { checkGrid, type Grid } from "../../core/grid.js";
import { maskRule } from "../../core/mask.js";
import { checkOptions } from "../../core/options.js";
import { LARGE_GRID_CELLS } from "../../cpu/cells.js";
import { type CpuCaller, nestedIn } from "../../cpu/runtime.js";
import { gapsOnCpu } from "../../measure/cpu/gaps.js";
import { withKeys } from "../../measure/cpu/keys.js";
import { kernels } from "../../measure/kernels.generated.js";
import { keyingOf, keysOfValues } from "../../measure/keys.js";
import { measureValues } from "../measure/cpu-table.js";
import { type Gaps, gapsOf, type GapsOptions } from "./plan.js";

export async function gaps<T extends TypedArray>(
  cpu: CpuCaller,
  labels: Grid<T>,
  options?: GapsOptions,
): Promise<Gaps<T>> {
  const grid = checkGrid(labels, "labels");
  const { out } = checkOptions("gaps", options, []);
  return cpu.run(kernels, grid.cells >= LARGE_GRID_CELLS, options, async (job) => {
    const table = await measureValues(nestedIn(job, 0.15), grid, maskRule(grid.dtype, {}));
    const { label, count } = table;
    const keying = keyingOf(grid.dtype, label);
    const words =
      count > 1
        ? await gapsOnCpu(job, withKeys(grid, keying), table, keysOfValues(keying, label))
        : undefined;
    return intoColumns(gapsOf(label, grid, words), out, [grid.data]) as Gaps<T>;
  });
}
