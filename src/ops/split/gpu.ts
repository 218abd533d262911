import { checkApartFrom } from "../../core/options.js";
import { transformDistances } from "../../distance/gpu/transform.js";
import { findExtremes } from "../../filter/gpu/statistics.js";
import { floodParts } from "../../flood/floods.js";
import { GpuFlood } from "../../flood/gpu/passes.js";
import { checkGridInput, checkInputBeside, type DeviceGrid, toDevice } from "../../gpu/grids.js";
import type { AnyGrid } from "../../gpu/handles.js";
import type { Paged } from "../../gpu/paged.js";
import { partOf } from "../../gpu/results.js";
import type { GpuCaller } from "../../gpu/runtime.js";
import { paintComponents } from "../../label/gpu/labelling.js";
import { tabulateComponents } from "../../label/gpu/regions.js";
import type { LabelPlan, Labels } from "../../label/plan.js";
import { fillLabels } from "../label/gpu.js";
import {
  classPlan,
  fieldPlan,
  hasSeveralValues,
  planSplit,
  prominenceIn,
  type SplitOptions,
} from "./plan.js";

export async function split(
  gpu: GpuCaller,
  input: AnyGrid,
  options?: SplitOptions<unknown, AnyGrid>,
): Promise<Labels<AnyGrid>> {
  const checked = checkGridInput(gpu.context, input);
  const values = checkInputBeside(gpu.context, checked, options?.along, "along");
  const plan = planSplit(checked, values, options);
  checkApartFrom(partOf(options?.out, "labels"), [values?.source]);
  return fillLabels(gpu, checked, options, async (job, grid, result) => {
    const multiLabel = hasSeveralValues(
      plan.rule.byValue && (await findExtremes(job, grid, plan.rule)),
    );
    const along = values && (await toDevice(job, values));
    const prominence =
      along && options?.prominence === undefined
        ? prominenceIn(
            await job.scoped(() => tabulateComponents(job, grid, classPlan(plan), along)),
          )
        : plan.prominence;
    // The labels' memory holds the depths until the labels are known.
    if (!along)
      await job.scoped(() =>
        transformDistances(
          job,
          grid,
          { ...plan.distance, multiLabel },
          { kind: "distance" },
          { values: result },
        ),
      );
    const paint = (source: DeviceGrid, by: LabelPlan, labels: Paged): Promise<number> =>
      job.scoped(() => paintComponents(job, source, by, { kind: "labels" }, labels));
    const flood = new GpuFlood(job, grid, plan);
    const parts = await floodParts(
      flood,
      {
        ...plan,
        grid,
        prominence,
        depths: along ?? flood.gridOf(result, "float32"),
        mayHoldNaN: along !== undefined,
      },
      {
        writeClasses: multiLabel ? (classes) => paint(grid, classPlan(plan), classes) : undefined,
        writeComponents: (marks, byValue, labels) =>
          paint(flood.gridOf(marks), classPlan(fieldPlan(plan, byValue)), labels),
      },
    );
    flood.finish();
    return paint(flood.gridOf(parts), fieldPlan(plan, true), result);
  });
}
