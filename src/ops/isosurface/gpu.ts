import { checkApartFrom } from "../../core/options.js";
import { checkGridInput } from "../../gpu/grids.js";
import type { AnyGrid } from "../../gpu/handles.js";
import type { GpuCaller } from "../../gpu/runtime.js";
import { type AnySurface, surfaceAtLevel } from "../../mesh/gpu/surfaces.js";
import { type IsosurfaceOptions, planIsosurface } from "./plan.js";

export async function isosurface<Result extends AnySurface>(
  gpu: GpuCaller,
  grid: AnyGrid,
  options: IsosurfaceOptions<Result>,
): Promise<Result> {
  const input = checkGridInput(gpu.context, grid);
  const plan = planIsosurface(input, options);
  const destination = { source: input.source, out: options.out };
  for (const part of Object.values(options.out ?? {})) checkApartFrom(part, [input.source]);
  return gpu.run(
    options,
    async (job) => (await surfaceAtLevel(job, input, plan, destination)) as Result,
  );
}
