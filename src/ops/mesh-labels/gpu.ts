import { checkApartFrom } from "../../core/options.js";
import { checkGridInput } from "../../gpu/grids.js";
import { type AnyGrid, isHandle } from "../../gpu/handles.js";
import { type GpuCaller, nestedIn } from "../../gpu/runtime.js";
import { type AnySurface, surfacesOfKeys } from "../../mesh/gpu/surfaces.js";
import { extremes } from "../extremes/gpu.js";
import { measure } from "../measure/gpu.js";
import { relabel } from "../relabel/gpu.js";
import { keysOf, partsOfLabels } from "./keys.js";
import { type MeshLabelsOptions, planMeshLabels } from "./plan.js";

export async function meshLabels<Result extends AnySurface>(
  gpu: GpuCaller,
  labels: AnyGrid,
  options?: MeshLabelsOptions<Result>,
): Promise<Result> {
  const input = checkGridInput(gpu.context, labels, "labels");
  const plan = planMeshLabels(input, options);
  const destination = { source: input.source, out: options?.out };
  for (const part of Object.values(options?.out ?? {})) checkApartFrom(part, [input.source]);
  return gpu.run(options, async (job) => {
    const keys = await keysOf(labels, input.dtype, {
      extremes: () => extremes(nestedIn(job, 0.05), labels),
      labels: async () => (await measure(nestedIn(job, 0.1), labels)).label,
      relabel: (selection) => relabel(nestedIn(job, 0.1), labels, selection),
    });
    try {
      const keyed = checkGridInput(gpu.context, keys.grid);
      const found = await surfacesOfKeys(job, keyed, plan, keys.keyCount, destination);
      return { ...found, ...partsOfLabels(found, keys, input.dtype) } as AnySurface as Result;
    } finally {
      if (keys.grid !== labels && isHandle(keys.grid)) keys.grid.dispose();
    }
  });
}
