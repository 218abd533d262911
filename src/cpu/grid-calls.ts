// Wrappers for the two usual kinds of operation on a grid.
import type { ArrayOf, DType } from "../core/dtype.js";
import { type Grid, type GridLayout, gridLike, type HostGrid } from "../core/grid.js";
import type { CallOptions } from "../core/options.js";
import { mapPages, resultFor } from "./results.js";
import { LARGE_GRID_CELLS } from "./cells.js";
import type { CpuJob } from "./job.js";
import type { CpuCaller } from "./runtime.js";
import type { KernelModule } from "./space.js";

/** Runs `work` unless the grid is empty. */
export function runOnGrid<Kernel extends string, Uniform extends string, Result>(
  cpu: CpuCaller,
  module: KernelModule<Kernel, Uniform>,
  { cells }: GridLayout,
  options: CallOptions | undefined,
  work: (job: CpuJob<Kernel, Uniform>) => Promise<Result>,
): Promise<Result | undefined> {
  return cpu.run(module, cells >= LARGE_GRID_CELLS, options, async (job) =>
    cells > 0 ? work(job) : undefined,
  );
}

/**
 * Runs a call whose result is one grid with the shape and spacing of `grid`. `fill` writes its
 * data.
 */
export async function fillGrid<Kernel extends string, Uniform extends string, D extends DType>(
  cpu: CpuCaller,
  module: KernelModule<Kernel, Uniform>,
  grid: HostGrid,
  dtype: D,
  options: CallOptions<Grid> | undefined,
  fill: (job: CpuJob<Kernel, Uniform>, data: ArrayOf<D>) => Promise<unknown>,
): Promise<Grid<ArrayOf<D>>> {
  const data = resultFor(cpu, dtype, grid.cells, options?.out, (out) => out.data, [grid.data]);
  await runOnGrid(cpu, module, grid, options, async (job) => {
    await mapPages(job, options?.out, data);
    await fill(job, data);
  });
  return gridLike(grid, data);
}
