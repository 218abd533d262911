import { checkGridInput, toDevice } from "../../gpu/grids.js";
import type { AnyGrid } from "../../gpu/handles.js";
import { freeGrid, uploadIfRoom } from "../../gpu/resident.js";
import type { GpuCaller } from "../../gpu/runtime.js";
import { percentilesOnGpu } from "../../measure/gpu/surface-distances.js";
import { crop } from "../crop/gpu.js";
import { label } from "../label/gpu.js";
import { measure } from "../measure/gpu.js";
import { dilate } from "../morphology/gpu.js";
import { overlaps } from "../overlaps/gpu.js";
import { regions } from "../regions/gpu.js";
import { relabel } from "../relabel/gpu.js";
import { keysOf } from "../measure/gpu-keys.js";
import { type MatchCalls, owning } from "./calls.js";
import { matchOn } from "./match.js";
import { type MatchObjectsOptions, type ObjectMatching, planMatchObjects } from "./plan.js";

export async function matchObjects(
  gpu: GpuCaller,
  truth: AnyGrid,
  found: AnyGrid,
  options?: MatchObjectsOptions,
): Promise<ObjectMatching> {
  const one = checkGridInput(gpu.context, truth, "truth");
  const other = checkGridInput(gpu.context, found, "found");
  const plan = planMatchObjects(one, other, options);
  const { signal, spacing } = plan;
  const calls: MatchCalls<AnyGrid> = {
    label: (...args) => label(gpu, ...args),
    regions: (...args) => regions(gpu, ...args),
    measure: (...args) => measure(gpu, ...args),
    overlaps: (...args) => overlaps(gpu, ...args),
    crop: (...args) => crop(gpu, ...args),
    relabel: (...args) => relabel(gpu, ...args),
    dilate: (...args) => dilate(gpu, ...args),
    percentiles: (sides, partners) =>
      gpu.run({ signal }, async (job) => {
        const grids = [];
        for (const { labels } of sides)
          grids.push(
            await keysOf(
              job,
              await toDevice(job, { ...checkGridInput(gpu.context, labels), spacing }),
            ),
          );
        return percentilesOnGpu(
          job,
          grids,
          sides.map(({ table }) => table.label),
          partners,
        );
      }),
    free: freeGrid,
  };
  return owning(calls, async (own) => {
    const grids = [];
    for (const grid of [truth, found]) {
      const uploaded = await uploadIfRoom(gpu, grid, signal);
      grids.push(uploaded ? own(uploaded) : grid);
    }
    return matchOn(calls, grids, plan, [one.source, other.source]);
  });
}
