// The highest distance in each region, taken from the transform as it streams out.
import { allocate, type TypedArray } from "../../core/dtype.js";
import { contiguousData, type HostGrid } from "../../core/grid.js";
import { rowFinder } from "../../core/sorted.js";
import { runOnGrid } from "../../cpu/grid-calls.js";
import type { CpuCaller } from "../../cpu/runtime.js";
import { checkSize, transform } from "../../distance/cpu/transform.js";
import { kernels } from "../../distance/kernels.generated.js";
import { Output } from "../../distance/kernels/output-kind.js";
import type { DistancePlan } from "../../distance/plan.js";

/** One radius for each of the sorted `ids`. */
export async function inscribedRadiiOnCpu(
  cpu: CpuCaller,
  labels: HostGrid,
  ids: TypedArray,
  plan: DistancePlan,
): Promise<Float32Array> {
  checkSize(labels);
  const [cells, peaks] = [contiguousData(labels), allocate("float32", ids.length)];
  const rowOf = rowFinder(ids);
  await runOnGrid(cpu, kernels, labels, {}, (job) =>
    transform(job, labels, plan, {
      output: Output.RunPeaks,
      share: 1,
      drain(slot, first, end, list) {
        const distances = job.heap.view("float32", slot, end - first);
        for (const at of job.heap.view("uint32", list + 4, job.heap.view("uint32", list, 1)[0])) {
          const label = cells[first + at];
          const row = rowOf(label);
          if (ids[row] === label && distances[at] > peaks[row]) peaks[row] = distances[at];
        }
      },
    }),
  );
  return peaks;
}
