import { intoColumns } from "../../core/columns.js";
import { maskRule } from "../../core/mask.js";
import { checkOptions } from "../../core/options.js";
import { checkGridInput, toDevice } from "../../gpu/grids.js";
import type { AnyGrid } from "../../gpu/handles.js";
import type { GpuCaller } from "../../gpu/runtime.js";
import { tabulateValues } from "../../label/gpu/values.js";
import { gapsOnGpu } from "../../measure/gpu/gaps.js";
import { toKeys } from "../../measure/gpu/keys.js";
import { keyingOf, keysOfValues } from "../../measure/keys.js";
import { type Gaps, gapsOf, type GapsOptions } from "./plan.js";

export async function gaps(gpu: GpuCaller, labels: AnyGrid, options?: GapsOptions): Promise<Gaps> {
  const input = checkGridInput(gpu.context, labels, "labels");
  const { out } = checkOptions("gaps", options, []);
  return gpu.run(options, async (job) => {
    const grid = await toDevice(job, input);
    const { label, count } = await job.scoped(() =>
      tabulateValues(job, grid, maskRule(grid.dtype, {})),
    );
    const keying = keyingOf(grid.dtype, label);
    const words =
      count > 1
        ? await gapsOnGpu(job, await toKeys(job, grid, keying), keysOfValues(keying, label))
        : undefined;
    return intoColumns(gapsOf(label, grid, words), out, [input.source]);
  });
}
