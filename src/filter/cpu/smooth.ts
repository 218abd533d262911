import type { HostGrid } from "../../core/grid.js";
import { setCells, slabsInto, slabsOf } from "../../cpu/cells.js";
import { SLAB_CELLS } from "../../cpu/kernels/layout.js";
import { WEIGHT_BITS } from "../kernels/layout.js";
import { type Gaussian, gaussianWeights, scalingOf } from "../smoothing.js";
import { type FilterJob, filterLines } from "./strips.js";

export async function smoothCells(
  job: FilterJob,
  grid: HostGrid,
  { sigmas, periodic }: Gaussian,
  data: Float32Array,
): Promise<void> {
  const { isFixed, leastScale, fractionBits } = scalingOf(grid.dtype);
  const [field, gapFlag] = [job.allocate(4 * grid.cells), job.allocate(4)];
  const slabs = { ...slabsOf(job, grid), scratchBytes: 8 * SLAB_CELLS };
  const convolve = async (field: number): Promise<void> => {
    for (const [axis, sigma] of sigmas.entries()) {
      const wraps = periodic[axis];
      const whole = gaussianWeights(sigma, grid.size[axis], wraps);
      if (whole.length === 1) continue;
      const weights = job.allocate(8 * whole.length);
      job.write(
        weights,
        Float64Array.from(whole, (weight) => weight / 2 ** WEIGHT_BITS),
      );
      job.set({ field, weights });
      const kernel = isFixed ? "convolveLevels" : "convolveSingles";
      const sizes = { reach: whole.length - 1, cellBytes: 4, scratchCellBytes: 12 };
      await filterLines(job, grid, { kernel, axis, wraps, ...sizes, share: 0.35 });
    }
  };
  setCells(job, grid);
  job.write(gapFlag, Uint32Array.of(0));
  job.set({ field, gapFlag, cover: 0, leastScale, fractionBits });
  await job.run({ ...slabs, kernel: isFixed ? "writeLevels" : "writeSingles", share: 0.1 });
  await convolve(field);
  const finish = { ...slabs, share: 1, results: slabsInto(grid, data) };
  if (isFixed) {
    return job.run({ ...finish, kernel: "readLevels", slotBytes: 4 * SLAB_CELLS, fill: undefined });
  }
  if (job.heap.view("uint32", gapFlag, 1)[0] === 0) return job.deliver(field, data);
  const cover = job.allocate(4 * grid.cells);
  job.set({ cover });
  await job.run({ ...slabs, kernel: "writeSingles", share: 0.1 });
  await convolve(cover);
  job.set({ field });
  await job.run({ ...finish, kernel: "fillGaps" });
}
