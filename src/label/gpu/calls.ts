// The labelling calls of the GPU engine.
import { bytesOf } from "../../core/dtype.js";
import type { Grid } from "../../core/grid.js";
import {
  checkIntensityShape,
  type ClearBorderOptions,
  type ErasePlan,
  type FillHolesOptions,
  type KeepLargestOptions,
  type LabelOptions,
  type LabelPlan,
  type Labels,
  type MeasureOptions,
  planClearBorder,
  planFillHoles,
  planKeepLargest,
  planLabel,
  planMeasure,
  planRegions,
  type RegionsOptions,
} from "../../core/label-calls.js";
import type { CallOptions } from "../../core/options.js";
import type { RegionTable } from "../../core/table.js";
import type { GpuContext } from "../../gpu/context.js";
import { maskWords } from "../../gpu/flags.js";
import {
  checkGridInput,
  type DeviceGrid,
  type GridInput,
  toDevice,
  wordsOf,
} from "../../gpu/grids.js";
import type { GpuGrid } from "../../gpu/handles.js";
import type { GpuJob } from "../../gpu/job.js";
import { forEachSpan, type Paged, scratchPaged } from "../../gpu/paged.js";
import { gridResult, partOf } from "../../gpu/results.js";
import { erase } from "../shaders.generated.js";
import { type Numbering, paintComponents } from "./labelling.js";
import { tabulateComponents, tabulateValues } from "./regions.js";

type AnyGrid = Grid | GpuGrid;

export function label(
  context: GpuContext,
  grid: AnyGrid,
  options?: LabelOptions<unknown>,
): Promise<Labels<AnyGrid>> {
  const input = checkGridInput(context, grid);
  const plan = planLabel(input, options);
  return context.run(options, async (job) => {
    const labels = gridResult(job, input.source, input, "uint32", partOf(options?.out, "labels"));
    const cells = await toDevice(job, input);
    const count = await paintComponents(job, cells, plan, { kind: "labels" }, labels.array);
    return { labels: await labels.deliver(), count };
  });
}

function tabulate(
  context: GpuContext,
  input: GridInput,
  options: MeasureOptions<AnyGrid> | undefined,
  reduce: (job: GpuJob, grid: DeviceGrid, intensity?: DeviceGrid) => Promise<RegionTable>,
): Promise<RegionTable> {
  const intensity =
    options?.intensity === undefined
      ? undefined
      : checkGridInput(context, options.intensity, "intensity");
  if (intensity) checkIntensityShape(input, intensity);
  return context.run(options, async (job) =>
    reduce(job, await toDevice(job, input), intensity && (await toDevice(job, intensity))),
  );
}

export function regions(
  context: GpuContext,
  grid: AnyGrid,
  options?: RegionsOptions<AnyGrid>,
): Promise<RegionTable> {
  const input = checkGridInput(context, grid);
  const plan = planRegions(input, options);
  return tabulate(context, input, options, (job, cells, intensity) =>
    tabulateComponents(job, cells, plan, intensity, options?.out),
  );
}

export function measure(
  context: GpuContext,
  labels: AnyGrid,
  options?: MeasureOptions<AnyGrid>,
): Promise<RegionTable> {
  const input = checkGridInput(context, labels, "labels");
  const rule = planMeasure(input, options);
  return tabulate(context, input, options, (job, cells, intensity) =>
    tabulateValues(job, cells, rule, intensity),
  );
}

async function markComponents(
  job: GpuJob,
  grid: DeviceGrid,
  plan: LabelPlan,
  numbering: Numbering,
): Promise<Paged> {
  const marks = scratchPaged(job, 4 * grid.cells);
  await paintComponents(job, grid, plan, numbering, marks);
  return marks;
}

export function fillHoles(
  context: GpuContext,
  grid: AnyGrid,
  options?: FillHolesOptions<unknown>,
): Promise<AnyGrid> {
  const input = checkGridInput(context, grid);
  const plan = planFillHoles(input, options);
  return context.run(options, async (job) => {
    const filled = gridResult(job, input.source, input, "uint8", options?.out);
    const outside = await markComponents(job, await toDevice(job, input), plan, {
      kind: "on-border",
    });
    maskWords(job, outside, input.cells, { most: 0 }, filled.array);
    return filled.deliver();
  });
}

function eraseComponents(
  context: GpuContext,
  input: GridInput,
  plan: ErasePlan,
  numbering: Numbering,
  options: CallOptions | undefined,
): Promise<AnyGrid> {
  return context.run(options, async (job) => {
    const result = gridResult(job, input.source, input, input.dtype, options?.out);
    const grid = await toDevice(job, input);
    const marked = await markComponents(job, grid, plan, numbering);
    const CELL_BYTES = bytesOf(grid.dtype);
    const erasing = { blank: wordsOf(grid.dtype, plan.blank) };
    forEachSpan(job, grid.cells, (count, span) => {
      const [cells, erased] = [span(grid.array, CELL_BYTES), span(result.array, CELL_BYTES)];
      const args = { cells, erased, marks: span(marked, 4), erasing };
      job.forEach(erase, Math.ceil((count * CELL_BYTES) / 4), args, { CELL_BYTES });
    });
    return result.deliver();
  });
}

export function clearBorder(
  context: GpuContext,
  grid: AnyGrid,
  options?: ClearBorderOptions<unknown>,
): Promise<AnyGrid> {
  const input = checkGridInput(context, grid);
  return eraseComponents(
    context,
    input,
    planClearBorder(input, options),
    { kind: "on-border" },
    options,
  );
}

export function keepLargest(
  context: GpuContext,
  grid: AnyGrid,
  options?: KeepLargestOptions<unknown>,
): Promise<AnyGrid> {
  const input = checkGridInput(context, grid);
  const plan = planKeepLargest(input, options);
  return eraseComponents(context, input, plan, { kind: "not-largest", count: plan.count }, options);
}
