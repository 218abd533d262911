import { findExtremes } from "../../filter/gpu/statistics.js";
import { checkGridInput, toDevice } from "../../gpu/grids.js";
import type { AnyGrid } from "../../gpu/handles.js";
import type { GpuCaller } from "../../gpu/runtime.js";
import { type Extremes, type ExtremesOptions, planExtremes, withPlainZeros } from "./plan.js";

export async function extremes(
  gpu: GpuCaller,
  grid: AnyGrid,
  options?: ExtremesOptions,
): Promise<Extremes> {
  const input = checkGridInput(gpu.context, grid);
  const rule = planExtremes(input, options);
  return gpu.run(options, async (job) =>
    withPlainZeros(await findExtremes(job, await toDevice(job, input), rule)),
  );
}
