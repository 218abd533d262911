import { checkGrid, type Grid } from "../../core/grid.js";
import { LARGE_GRID_CELLS } from "../../cpu/cells.js";
import type { CpuCaller } from "../../cpu/runtime.js";
import { surfaceSquaresOnCpu } from "../../measure/cpu/surface-distances.js";
import { kernels } from "../../measure/kernels.generated.js";
import { percentileOf } from "../../measure/surfaces.js";
import { crop } from "../crop/cpu.js";
import { label } from "../label/cpu.js";
import { measure } from "../measure/cpu.js";
import { dilate } from "../morphology/cpu.js";
import { overlaps } from "../overlaps/cpu.js";
import { regions } from "../regions/cpu.js";
import { relabel } from "../relabel/cpu.js";
import { keysOf } from "../measure/cpu-keys.js";
import type { MatchCalls } from "./calls.js";
import { matchOn } from "./match.js";
import { type MatchObjectsOptions, type ObjectMatching, planMatchObjects } from "./plan.js";

export async function matchObjects(
  cpu: CpuCaller,
  truth: Grid,
  found: Grid,
  options?: MatchObjectsOptions,
): Promise<ObjectMatching> {
  const [one, other] = [checkGrid(truth, "truth"), checkGrid(found, "found")];
  const plan = planMatchObjects(one, other, options);
  const { signal, spacing } = plan;
  const calls: MatchCalls<Grid> = {
    label: (grid, given) => label(cpu, grid, { ...given, dtype: "smallest" }),
    regions: (...args) => regions(cpu, ...args),
    measure: (...args) => measure(cpu, ...args),
    overlaps: (...args) => overlaps(cpu, ...args),
    crop: (...args) => crop(cpu, ...args),
    relabel: (...args) => relabel(cpu, ...args),
    dilate: (...args) => dilate(cpu, ...args),
    percentiles: ([first, second], partners) =>
      cpu.run(kernels, one.cells >= LARGE_GRID_CELLS, { signal }, async (job) => {
        const own = await keysOf(job, { ...checkGrid(first.labels), spacing });
        const surfaces = await surfaceSquaresOnCpu(
          job,
          own,
          await keysOf(job, checkGrid(second.labels)),
          partners,
        );
        return surfaces.map(({ squares, starts }, side) =>
          Float64Array.from(partners[side], (partner, row) =>
            partner < 0 ? Infinity : percentileOf(squares.subarray(starts[row], starts[row + 1])),
          ),
        );
      }),
    free() {},
  };
  return matchOn(calls, [truth, found], plan, [one.data, other.data]);
}
