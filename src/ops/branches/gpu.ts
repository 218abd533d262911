import { maskRule } from "../../core/mask.js";
import { checkGridInput, toDevice } from "../../gpu/grids.js";
import type { AnyGrid } from "../../gpu/handles.js";
import type { GpuCaller } from "../../gpu/runtime.js";
import { listForeground, valuesAt } from "../../skeleton/gpu/lists.js";
import { type Branches, type BranchesOptions, planBranches } from "./plan.js";
import { branchTable } from "./table.js";

export async function branches(
  gpu: GpuCaller,
  skeleton: AnyGrid,
  options?: BranchesOptions<AnyGrid>,
): Promise<Branches> {
  const input = checkGridInput(gpu.context, skeleton, "skeleton");
  const radiusGrid = planBranches(input, options, (other, name) =>
    checkGridInput(gpu.context, other, name),
  );
  return gpu.run(options, async (job) => {
    const grid = await toDevice(job, input);
    const pixels = await listForeground(job, grid, maskRule(grid.dtype, {}));
    const values = await valuesAt(job, grid, pixels);
    const radii = radiusGrid && (await valuesAt(job, await toDevice(job, radiusGrid), pixels));
    return branchTable(grid, { pixels, values, radii }, () => job.yieldToEventLoop());
  });
}
