import { transformDistances } from "../../distance/gpu/transform.js";
import { type DistanceOptions, squaredDistanceOverflow } from "../../distance/plan.js";
import { fillGrid } from "../../gpu/grid-calls.js";
import { checkGridInput } from "../../gpu/grids.js";
import type { AnyGrid } from "../../gpu/handles.js";
import type { GpuCaller } from "../../gpu/runtime.js";
import { planSquaredDistance } from "./plan.js";

export async function squaredDistanceTransform(
  gpu: GpuCaller,
  grid: AnyGrid,
  options?: DistanceOptions<unknown>,
): Promise<AnyGrid> {
  const input = checkGridInput(gpu.context, grid);
  const plan = planSquaredDistance(input, options);
  return fillGrid(
    gpu,
    { ...input, spacing: plan.spacing },
    "uint32",
    options,
    async (job, cells, values) => {
      const fits = await transformDistances(job, cells, plan, { kind: "squared" }, { values });
      if (!fits) throw squaredDistanceOverflow();
    },
  );
}
