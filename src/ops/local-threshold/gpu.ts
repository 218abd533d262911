import { bytesOf } from "../../core/dtype.js";
import { smoothCells } from "../../filter/gpu/smooth.js";
import { fillGrid } from "../../gpu/grid-calls.js";
import { cellConstants, checkGridInput, wordsOf } from "../../gpu/grids.js";
import type { AnyGrid } from "../../gpu/handles.js";
import { orderUniforms } from "../../gpu/order-keys.js";
import { forEachSpan, scratchPaged } from "../../gpu/paged.js";
import type { GpuCaller } from "../../gpu/runtime.js";
import { type LocalThresholdOptions, planLocalThreshold } from "./plan.js";
import { compareToMeans } from "./shaders.generated.js";

export async function localThreshold(
  gpu: GpuCaller,
  grid: AnyGrid,
  options: LocalThresholdOptions<unknown>,
): Promise<AnyGrid> {
  const input = checkGridInput(gpu.context, grid);
  const plan = planLocalThreshold(input, options);
  const { dtype, cells } = input;
  return fillGrid(gpu, input, "uint8", options, async (job, values, mask) => {
    const means = scratchPaged(job, 4 * cells);
    if (cells > 0) await smoothCells(job, values, plan, means);
    forEachSpan(job, cells, (count, span) => {
      const args = {
        cells: span(values.array, bytesOf(dtype)),
        means: span(means, 4),
        mask: span(mask, 1),
        order: orderUniforms(dtype),
        above: { offset: wordsOf("float64", plan.offset) },
      };
      job.forEach(compareToMeans, Math.ceil(count / 4), args, cellConstants(dtype));
    });
  });
}
