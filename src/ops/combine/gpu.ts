import { bytesOf } from "../../core/dtype.js";
import { checkApartFrom } from "../../core/options.js";
import { fillGrid } from "../../gpu/grid-calls.js";
import { cellConstants, checkGridInput, ruleUniforms, toDevice } from "../../gpu/grids.js";
import type { AnyGrid } from "../../gpu/handles.js";
import { forEachSpan } from "../../gpu/paged.js";
import type { GpuCaller } from "../../gpu/runtime.js";
import { type CombineOptions, planCombine } from "./plan.js";
import { keepForeground } from "./shaders.generated.js";

export async function combine(
  gpu: GpuCaller,
  grid: AnyGrid,
  maskGrid: AnyGrid,
  options?: CombineOptions<unknown>,
): Promise<AnyGrid> {
  const input = checkGridInput(gpu.context, grid);
  const mask = checkGridInput(gpu.context, maskGrid, "mask");
  const rule = ruleUniforms(mask.dtype, planCombine(input, mask, options));
  checkApartFrom(options?.out, [mask.source]);
  return fillGrid(gpu, input, input.dtype, options, async (job, values, kept) => {
    const { array } = await toDevice(job, mask);
    const valueBytes = bytesOf(input.dtype);
    forEachSpan(job, input.cells, (count, span) => {
      const args = {
        cells: span(array, bytesOf(mask.dtype)),
        values: span(values.array, valueBytes),
        kept: span(kept, valueBytes),
        sizes: { valueBytes },
        rule,
      };
      const words = Math.ceil((count * valueBytes) / 4);
      job.forEach(keepForeground, words, args, cellConstants(mask.dtype));
    });
  });
}
