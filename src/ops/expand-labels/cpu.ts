import type { TypedArray } from "../../core/dtype.js";
import { checkGrid, contiguousData, type Grid } from "../../core/grid.js";
import { checkApartFrom } from "../../core/options.js";
import { fillGrid } from "../../cpu/grid-calls.js";
import type { CpuCaller } from "../../cpu/runtime.js";
import { checkDistanceInput, sinkInto, transform } from "../../distance/cpu/transform.js";
import { kernels } from "../../distance/kernels.generated.js";
import { Output } from "../../distance/kernels/output-kind.js";
import { CpuFlood } from "../../flood/cpu/passes.js";
import { floodNearest } from "../../flood/floods.js";
import { kernels as floodKernels } from "../../flood/kernels.generated.js";
import { type ExpandLabelsOptions, pathsWithin, planExpandLabels } from "./plan.js";

export async function expandLabels<T extends TypedArray>(
  cpu: CpuCaller,
  input: Grid<T>,
  options: ExpandLabelsOptions,
): Promise<Grid<T>> {
  const grid = checkDistanceInput(input, "labels");
  const plan = planExpandLabels(grid, options);
  const like = { ...grid, spacing: plan.spacing };
  if (options.within !== undefined) {
    const paths = pathsWithin(grid, checkGrid(options.within, "within"), plan, options.distance);
    checkApartFrom(options.out, [paths.grid.data]);
    const grown = await fillGrid(
      cpu,
      floodKernels,
      like,
      grid.dtype,
      options,
      async (job, data) => {
        const flood = new CpuFlood(job, grid, paths);
        await flood.copyFromSeeds(await floodNearest(flood, paths), grid, data, true);
      },
    );
    return grown as Grid<T>;
  }
  const grown = await fillGrid(cpu, kernels, like, grid.dtype, options, (job, data) =>
    transform(job, grid, plan, { ...sinkInto(data, Output.NearSite), table: contiguousData(grid) }),
  );
  return grown as Grid<T>;
}
