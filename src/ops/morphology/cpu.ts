import { allocate, type TypedArray } from "../../core/dtype.js";
import { checkGrid, type Grid } from "../../core/grid.js";
import { fillGrid } from "../../cpu/grid-calls.js";
import { type CpuCaller, nestedIn } from "../../cpu/runtime.js";
import { checkDistanceInput, sinkInto, transform } from "../../distance/cpu/transform.js";
import { kernels } from "../../distance/kernels.generated.js";
import { Output } from "../../distance/kernels/output-kind.js";
import type { MaskOrValues, PerLabelOption } from "../../label/plan.js";
import { combine } from "../combine/cpu.js";
import { type Morphology, type MorphologyOptions, planMorphology } from "./plan.js";

async function morphology<Result extends TypedArray>(
  cpu: CpuCaller,
  call: Morphology,
  input: Grid,
  options: MorphologyOptions<Grid>,
): Promise<Grid<Result>> {
  const grid = checkDistanceInput(input);
  const plan = planMorphology(call, grid, options);
  const like = { ...grid, spacing: plan.spacing };
  return fillGrid(cpu, kernels, like, plan.dtype, options, async (job, data) => {
    const mask = { data: plan.perLabel ? allocate("uint8", grid.cells) : data, shape: grid.shape };
    for (const [done, step] of plan.steps.entries()) {
      const share = 1 / (plan.steps.length - done);
      const sink = sinkInto(mask.data, step.grows ? Output.Near : Output.NotNear, share);
      await transform(job, done === 0 ? grid : checkGrid(mask), step, sink);
    }
    if (plan.perLabel) await combine(nestedIn(job, 1), input, mask, { out: { ...mask, data } });
  }) as Promise<Grid<Result>>;
}

type Call = (cpu: CpuCaller, grid: Grid, options: MorphologyOptions) => Promise<Grid<Uint8Array>>;
type PerLabelCall = <T extends TypedArray, PerLabel extends boolean = false>(
  cpu: CpuCaller,
  grid: Grid<T>,
  options: MorphologyOptions<Grid> & PerLabelOption<PerLabel>,
) => Promise<Grid<MaskOrValues<T, PerLabel>>>;

export const dilate: Call = (cpu, grid, options) => morphology(cpu, "dilate", grid, options);
export const erode: PerLabelCall = (cpu, grid, options) => morphology(cpu, "erode", grid, options);
export const opening: PerLabelCall = (cpu, grid, options) =>
  morphology(cpu, "opening", grid, options);
export const closing: Call = (cpu, grid, options) => morphology(cpu, "closing", grid, options);
