import { allocate } from "../../core/dtype.js";
import { contiguousData, type HostGrid } from "../../core/grid.js";
import { halfway, valuesAtRank } from "../../core/ranks.js";
import { rowFinder } from "../../core/sorted.js";
import type { IntensityColumns, RegionTable } from "../../core/table.js";
import type { CpuJob } from "../../cpu/job.js";

/**
 * Gathers each region's values for its median. It sums the squared deviations from the known means,
 * since raw sums of squares would lose precision by cancellation.
 */
export async function spreadsOnCpu(
  job: CpuJob,
  labels: HostGrid,
  { label: ids, size, count, intensity: known }: RegionTable,
  intensity: HostGrid,
): Promise<Required<Pick<IntensityColumns, "deviation" | "median">>> {
  const [cells, values, rowOf] = [
    contiguousData(labels),
    contiguousData(intensity),
    rowFinder(ids),
  ];
  const [sums, starts] = [allocate("float64", count), allocate("float64", count + 1)];
  for (let row = 0; row < count; row++) starts[row + 1] = starts[row] + size[row];
  const [gathered, ends] = [allocate("float64", starts[count]), starts.slice()];
  await job.inSlices(cells.length, (first, end) => {
    for (let cell = first, next = first; cell < end; cell = next) {
      const label = cells[cell];
      do next++;
      while (next < end && cells[next] === label);
      const row = label || ids[0] <= label ? rowOf(label) : -1;
      if (row < 0 || ids[row] !== label) continue;
      const mean = known!.mean[row];
      let to = ends[row];
      let sum = sums[row];
      for (; cell < next; cell++) {
        const value = Number(values[cell]);
        if (Number.isNaN(value)) continue;
        sum += (value - mean) * (value - mean);
        gathered[to++] = value;
      }
      sums[row] = sum;
      ends[row] = to;
    }
  });
  const median = allocate("float64", count).fill(NaN);
  await job.inSlices(count, (first, end) => {
    for (let row = first; row < end; row++) {
      const own = gathered.subarray(starts[row], ends[row]);
      if (own.length === 0) continue;
      const [low, high] = valuesAtRank(own, Math.floor((own.length - 1) / 2));
      median[row] = (own.length % 2 === 1 ? low : halfway(low, high)) + 0;
    }
  });
  return { deviation: sums.map((sum, row) => Math.sqrt(sum / (ends[row] - starts[row]))), median };
}
