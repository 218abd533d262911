import { bytesOf } from "../../core/dtype.js";
import { fillGrid } from "../../gpu/grid-calls.js";
import { cellConstants, checkGridInput, type DeviceGrid, ruleUniforms } from "../../gpu/grids.js";
import type { AnyGrid } from "../../gpu/handles.js";
import type { GpuJob } from "../../gpu/job.js";
import { forEachSpan, type Paged, scratchPaged, uploadPaged } from "../../gpu/paged.js";
import type { GpuCaller } from "../../gpu/runtime.js";
import { GOLDEN, MIX, SLOT_WORDS } from "./kernels/layout.js";
import { planRelabel, type RelabelOptions, type RelabelPlan } from "./plan.js";
import { lookUpValues } from "./shaders.generated.js";

const SLOT_BYTES = 4 * SLOT_WORDS;

export async function writeRelabelled(
  job: GpuJob,
  grid: DeviceGrid,
  { dtype, table, dropped, isMask, rule }: RelabelPlan,
  results: Paged,
): Promise<void> {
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
    forEachSpan(job, grid.cells, (count, span) => {
      const args = {
        cells: span(grid.array, bytesOf(grid.dtype)),
        results: span(results, resultBytes),
        rule: ruleUniforms(grid.dtype, rule),
        slots,
        lookup,
      };
      const items = Math.ceil((count * resultBytes) / Math.max(resultBytes, 4));
      job.forEach(lookUpValues, items, args, cellConstants(grid.dtype));
    });
  }
}

export async function relabel(
  gpu: GpuCaller,
  grid: AnyGrid,
  options?: RelabelOptions<unknown>,
): Promise<AnyGrid> {
  const input = checkGridInput(gpu.context, grid);
  const plan = planRelabel(input, options);
  return fillGrid(gpu, input, plan.dtype, options, (job, values, results) =>
    writeRelabelled(job, values, plan, results),
  );
}
