import { allocate, type TypedArray } from "../../core/dtype.js";
import { contiguousData, type HostGrid } from "../../core/grid.js";
import { placeOf } from "../../core/sorted.js";
import type { CpuJob } from "../../cpu/job.js";
import { SLAB_CELLS } from "../../cpu/kernels/layout.js";

/**
 * Sums the squared deviations from the known means, since raw sums of squares would lose precision
 * by cancellation.
 */
export async function deviationsOnCpu(
  job: CpuJob,
  labels: HostGrid,
  ids: TypedArray,
  intensity: HostGrid,
  means: Float64Array,
): Promise<Float64Array> {
  const [cells, values] = [contiguousData(labels), contiguousData(intensity)];
  const [sums, counts] = [allocate("float64", ids.length), allocate("float64", ids.length)];
  function addSlab(first: number, end: number): void {
    for (let cell = first, next = first; cell < end; cell = next) {
      const label = cells[cell];
      do next++;
      while (next < end && cells[next] === label);
      const row = placeOf(ids, label);
      if (ids[row] !== label) continue;
      for (; cell < next; cell++) {
        const value = Number(values[cell]);
        if (Number.isNaN(value)) continue;
        sums[row] += (value - means[row]) * (value - means[row]);
        counts[row]++;
      }
    }
  }
  for (let first = 0; first < cells.length; first += SLAB_CELLS) {
    addSlab(first, Math.min(first + SLAB_CELLS, cells.length));
    await job.yieldToEventLoop();
  }
  return sums.map((sum, row) => Math.sqrt(sum / counts[row]));
}
