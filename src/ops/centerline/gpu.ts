import { maskRule } from "../../core/mask.js";
import { transformDistances } from "../../distance/gpu/transform.js";
import { checkGridInput, type GridInput, toDevice } from "../../gpu/grids.js";
import type { AnyGrid } from "../../gpu/handles.js";
import { scratchPaged } from "../../gpu/paged.js";
import { type GpuCaller, nestedIn } from "../../gpu/runtime.js";
import { listForeground, thenDispose, valuesAt } from "../../skeleton/gpu/lists.js";
import { search } from "../../skeleton/gpu/search.js";
import { keepLargest } from "../keep-largest/gpu.js";
import { relabel } from "../relabel/gpu.js";
import { type CenterlinePasses, findCenterline } from "./path.js";
import { type Centerline, type CenterlineOptions, planCenterline } from "./plan.js";

export async function centerline(
  gpu: GpuCaller,
  grid: AnyGrid,
  options?: CenterlineOptions<AnyGrid>,
): Promise<Centerline> {
  const check = (other: AnyGrid, name?: string): GridInput =>
    checkGridInput(gpu.context, other, name);
  const plan = planCenterline(check(grid), options, check);
  return gpu.run(options, (job) => {
    const list: CenterlinePasses<GridInput>["list"] = (source, rule) =>
      job.scoped(async () => listForeground(job, await toDevice(job, source), rule));
    return findCenterline(plan, {
      list,
      async listLargestComponent() {
        const mask = await relabel(nestedIn(job, 0.02), grid, { ...plan.mask, binary: true });
        const largest = await thenDispose(mask, () => keepLargest(nestedIn(job, 0.05), mask));
        return thenDispose(largest, () => list(check(largest), maskRule("uint8", {})));
      },
      distancesAt: (distancePlan, pixels) =>
        job.scoped(async () => {
          const [source, values] = [
            await toDevice(job, plan.grid),
            scratchPaged(job, 4 * plan.grid.cells),
          ];
          await transformDistances(job, source, distancePlan, { kind: "distance" }, { values });
          return (await valuesAt(
            job,
            { ...source, dtype: "float32", array: values },
            pixels,
          )) as Float32Array;
        }),
      search: (map, source) => search(job, map, source),
    });
  });
}
