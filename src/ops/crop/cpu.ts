import type { TypedArray } from "../../core/dtype.js";
import { checkGrid, type Grid } from "../../core/grid.js";
import { slabsInto, slabsOf } from "../../cpu/cells.js";
import { fillGrid } from "../../cpu/grid-calls.js";
import type { CpuCaller } from "../../cpu/runtime.js";
import { kernels } from "../combine/kernels.generated.js";
import { type CropOptions, planCrop } from "./plan.js";

export async function crop<T extends TypedArray>(
  cpu: CpuCaller,
  input: Grid<T>,
  options: CropOptions,
): Promise<Grid<T>> {
  const part = planCrop(checkGrid(input), options);
  // The tasks only copy, so the job borrows the memory of a small kernel module.
  return fillGrid(cpu, kernels, part, part.dtype, options, (job, data) =>
    job.run({ ...slabsOf(job, part), share: 1, results: slabsInto(part, data) }),
  ) as Promise<Grid<T>>;
}
