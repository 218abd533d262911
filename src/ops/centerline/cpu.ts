import { allocate } from "../../core/dtype.js";
import { checkGrid, type Grid, packedLayout } from "../../core/grid.js";
import { maskRule } from "../../core/mask.js";
import { LARGE_GRID_CELLS } from "../../cpu/cells.js";
import { type CpuCaller, nestedIn, runInParallel } from "../../cpu/runtime.js";
import { checkDistanceInput, sinkInto, transform } from "../../distance/cpu/transform.js";
import { kernels as transforming } from "../../distance/kernels.generated.js";
import { Output } from "../../distance/kernels/output-kind.js";
import { listForeground, valuesAt } from "../../skeleton/cpu/lists.js";
import { search } from "../../skeleton/cpu/search.js";
import { kernels } from "../../skeleton/kernels.generated.js";
import { keepLargest } from "../keep-largest/cpu.js";
import { relabel } from "../relabel/cpu.js";
import { findCenterline } from "./path.js";
import { type Centerline, type CenterlineOptions, planCenterline } from "./plan.js";

export async function centerline(
  cpu: CpuCaller,
  input: Grid,
  options?: CenterlineOptions,
): Promise<Centerline> {
  const grid = checkDistanceInput(input);
  const plan = planCenterline(grid, options, checkGrid);
  return cpu.run(kernels, grid.cells >= LARGE_GRID_CELLS, options, (job) =>
    findCenterline(plan, {
      list: (source, rule) => listForeground(job, source, rule),
      async listLargestComponent() {
        const mask = await relabel(nestedIn(job, 0.02), input, { ...plan.mask, binary: true });
        const largest = checkGrid(await keepLargest(nestedIn(job, 0.05), mask));
        return listForeground(job, largest, maskRule("uint8", {}));
      },
      async distancesAt(distancePlan, pixels) {
        const data = allocate("float32", grid.cells);
        await runInParallel(nestedIn(job, 0.2), transforming, (inner) =>
          transform(inner, grid, distancePlan, sinkInto(data, Output.Distance)),
        );
        return valuesAt({ ...packedLayout(grid, "float32"), data }, pixels) as Float32Array;
      },
      search: (map, source, target) => search(job, map, source, target),
    }),
  );
}
