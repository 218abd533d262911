import type { DType } from "../core/dtype.js";
import type { CallOptions } from "../core/options.js";
import { type DeviceGrid, type GridInput, toDevice } from "./grids.js";
import type { AnyGrid } from "./handles.js";
import type { GpuJob } from "./job.js";
import type { Paged } from "./paged.js";
import { gridResult } from "./results.js";
import type { GpuCaller } from "./runtime.js";

/**
 * Runs a call whose result is one grid with the shape and spacing of `input`. `fill` writes its
 * data.
 */
export function fillGrid(
  gpu: GpuCaller,
  input: GridInput,
  dtype: DType,
  options: CallOptions | undefined,
  fill: (job: GpuJob, grid: DeviceGrid, values: Paged) => Promise<unknown>,
): Promise<AnyGrid> {
  return gpu.run(options, async (job) => {
    const result = gridResult(job, input.source, input, dtype, options?.out);
    await fill(job, await toDevice(job, input), result.array);
    return result.deliver();
  });
}
