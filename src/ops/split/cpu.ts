import {
  checkGridBeside,
  type Grid,
  gridLike,
  type HostGrid,
  packedLayout,
} from "../../core/grid.js";
import { checkApartFrom } from "../../core/options.js";
import { runOnGrid } from "../../cpu/grid-calls.js";
import { type CpuCaller, nestedIn, runInParallel } from "../../cpu/runtime.js";
import { checkDistanceInput, sinkInto, transform } from "../../distance/cpu/transform.js";
import { kernels as distanceKernels } from "../../distance/kernels.generated.js";
import { Output } from "../../distance/kernels/output-kind.js";
import { findExtremes } from "../../filter/cpu/statistics.js";
import { kernels as filterKernels } from "../../filter/kernels.generated.js";
import { CpuFlood } from "../../flood/cpu/passes.js";
import { floodParts } from "../../flood/floods.js";
import { kernels } from "../../flood/kernels.generated.js";
import type { LabelPlan, Labels } from "../../label/plan.js";
import { labelArray, labelInto } from "../label/cpu.js";
import { measureComponents } from "../regions/cpu.js";
import {
  classPlan,
  fieldPlan,
  hasSeveralValues,
  planSplit,
  prominenceIn,
  type SplitOptions,
} from "./plan.js";

export async function split(cpu: CpuCaller, input: Grid, options?: SplitOptions): Promise<Labels> {
  const grid = checkDistanceInput(input);
  const along = checkGridBeside(grid, options?.along, "along");
  const plan = planSplit(grid, along, options);
  checkApartFrom(options?.out?.labels, [along?.data]);
  const data = labelArray(cpu, grid, options);
  const count = await runOnGrid(cpu, kernels, grid, options, async (job) => {
    const flood = new CpuFlood(job, grid, plan);
    const multiLabel = hasSeveralValues(
      plan.rule.byValue &&
        (await runInParallel(nestedIn(job, 0), filterKernels, (inner) =>
          findExtremes(inner, grid, plan.rule),
        )),
    );
    // The labels' memory holds the depths until the labels are known.
    const depths = {
      ...packedLayout(grid, "float32"),
      data: new Float32Array(data.buffer, data.byteOffset, data.length),
    };
    if (!along)
      await runInParallel(nestedIn(job, 0.15), distanceKernels, (inner) =>
        transform(
          inner,
          grid,
          { ...plan.distance, multiLabel },
          sinkInto(depths.data, Output.Distance),
        ),
      );
    const prominence =
      along && options?.prominence === undefined
        ? prominenceIn(await measureComponents(nestedIn(job, 0.1), grid, classPlan(plan), along))
        : plan.prominence;
    const labelField = (source: HostGrid, by: LabelPlan, field: number): Promise<number> =>
      labelInto(nestedIn(job, 0.1), source, classPlan(by), flood.gridOf(field).data);
    const parts = await floodParts(
      flood,
      { ...plan, grid, prominence, depths: along ?? depths, mayHoldNaN: along !== undefined },
      {
        writeClasses: multiLabel ? (classes) => labelField(grid, plan, classes) : undefined,
        writeComponents: (marks, byValue, labels) =>
          labelField(flood.gridOf(marks), fieldPlan(plan, byValue), labels),
      },
    );
    return labelInto(nestedIn(job, 1), flood.gridOf(parts), fieldPlan(plan, true), data);
  });
  return { labels: gridLike(grid, data), count: count ?? 0 };
}
