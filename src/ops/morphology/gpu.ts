import { transformDistances } from "../../distance/gpu/transform.js";
import { LARGEST_WORD, maskWords } from "../../gpu/flags.js";
import { fillGrid } from "../../gpu/grid-calls.js";
import { checkGridInput } from "../../gpu/grids.js";
import type { AnyGrid } from "../../gpu/handles.js";
import { scratchPaged } from "../../gpu/paged.js";
import type { GpuCaller } from "../../gpu/runtime.js";
import { eraseMarked } from "../../label/gpu/erase.js";
import { type Morphology, type MorphologyOptions, planMorphology } from "./plan.js";

async function morphology(
  gpu: GpuCaller,
  call: Morphology,
  grid: AnyGrid,
  options: MorphologyOptions<unknown>,
): Promise<AnyGrid> {
  const input = checkGridInput(gpu.context, grid);
  const plan = planMorphology(call, input, options);
  const like = { ...input, spacing: plan.spacing };
  return fillGrid(gpu, like, plan.dtype, options, async (job, cells, result) => {
    const values = scratchPaged(job, 4 * cells.cells);
    const mask = { ...cells, dtype: "uint8", array: result } as const;
    for (const [done, step] of plan.steps.entries()) {
      const { grows, squaredLimit } = step;
      await transformDistances(
        job,
        done === 0 ? cells : mask,
        step,
        { kind: "near", squaredLimit },
        { values },
      );
      if (plan.perLabel && step === plan.steps.at(-1)) {
        return eraseMarked(job, cells, values, { keepsMarked: !grows }, result);
      }
      maskWords(job, values, mask.cells, grows ? { most: 0 } : { least: LARGEST_WORD }, result);
    }
  });
}

type Call = (
  gpu: GpuCaller,
  grid: AnyGrid,
  options: MorphologyOptions<unknown>,
) => Promise<AnyGrid>;

export const dilate: Call = (gpu, grid, options) => morphology(gpu, "dilate", grid, options);
export const erode: Call = (gpu, grid, options) => morphology(gpu, "erode", grid, options);
export const opening: Call = (gpu, grid, options) => morphology(gpu, "opening", grid, options);
export const closing: Call = (gpu, grid, options) => morphology(gpu, "closing", grid, options);
