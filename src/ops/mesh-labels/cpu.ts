import { checkGrid, type Grid } from "../../core/grid.js";
import { checkApartFrom } from "../../core/options.js";
import { LARGE_GRID_CELLS } from "../../cpu/cells.js";
import { type CpuCaller, nestedIn } from "../../cpu/runtime.js";
import { surfacesOfKeys } from "../../mesh/cpu/surfaces.js";
import { kernels } from "../../mesh/kernels.generated.js";
import { extremes } from "../extremes/cpu.js";
import { measure } from "../measure/cpu.js";
import { relabel } from "../relabel/cpu.js";
import { keysOf, partsOfLabels } from "./keys.js";
import { type LabelSurfaces, type MeshLabelsOptions, planMeshLabels } from "./plan.js";

export async function meshLabels(
  cpu: CpuCaller,
  input: Grid,
  options?: MeshLabelsOptions,
): Promise<LabelSurfaces> {
  const grid = checkGrid(input, "labels");
  const plan = planMeshLabels(grid, options);
  for (const part of Object.values(options?.out ?? {})) checkApartFrom(part, [grid.data]);
  return cpu.run(kernels, grid.cells >= LARGE_GRID_CELLS, options, async (job) => {
    const keys = await keysOf(input, grid.dtype, {
      extremes: () => extremes(nestedIn(job, 0.05), input),
      labels: async () => (await measure(nestedIn(job, 0.1), input)).label,
      relabel: (selection) => relabel(nestedIn(job, 0.1), input, selection),
    });
    const found = await surfacesOfKeys(
      job,
      checkGrid(keys.grid),
      plan,
      keys.keyCount,
      options?.out,
    );
    return { ...found, ...partsOfLabels(found, keys, grid.dtype) };
  });
}
