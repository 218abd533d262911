import { bytesOf } from "../../core/dtype.js";
import { fillGrid } from "../../gpu/grid-calls.js";
import { cellConstants, checkGridInput, ruleUniforms } from "../../gpu/grids.js";
import type { AnyGrid } from "../../gpu/handles.js";
import { forEachSpan, scratchPaged, uploadPaged } from "../../gpu/paged.js";
import type { GpuCaller } from "../../gpu/runtime.js";
import { GOLDEN, MIX, SLOT_WORDS } from "./kernels/layout.js";
import { planRelabel, type RelabelOptions } from "./plan.js";
import { lookUpValues } from "./shaders.generated.js";

const SLOT_BYTES = 4 * SLOT_WORDS;

export async function relabel(
  gpu: GpuCaller,
  grid: AnyGrid,
  options?: RelabelOptions<unknown>,
): Promise<AnyGrid> {
  const input = checkGridInput(gpu.context, grid);
  const { dtype, table, dropped, isMask, rule } = planRelabel(input, options);
  return fillGrid(gpu, input, dtype, options, async (job, { array }, results) => {
    const windows = scratchPaged(job, table?.words.byteLength ?? 0);
    if (table) await uploadPaged(job, table.words, windows);
    const resultBytes = bytesOf(dtype);
    for (const [index, slots] of windows.pages.entries()) {
      const lookup = {
        first: (index * windows.pageBytes) / SLOT_BYTES,
        count: table ? slots.size / SLOT_BYTES : 0,
        shift: table?.shift ?? 0,
        golden: GOLDEN,
        mixer: MIX,
        drops: dropped !== undefined,
        dropped: dropped ?? 0,
        isMask,
      };
      forEachSpan(job, input.cells, (count, span) => {
        const args = {
          cells: span(array, bytesOf(input.dtype)),
          results: span(results, resultBytes),
          rule: ruleUniforms(input.dtype, rule),
          slots,
          lookup,
        };
        const items = Math.ceil((count * resultBytes) / Math.max(resultBytes, 4));
        job.forEach(lookUpValues, items, args, cellConstants(input.dtype));
      });
    }
  });
}
