import { ORIGIN, triple } from "../../core/boxes.js";
import { invalid } from "../../core/errors.js";
import type { ZarrArray } from "../../io/zarr/array.js";
import { croppedMeta } from "../../io/grid/cropped-meta.js";
import type { CombineOptions } from "../../ops/combine/plan.js";
import type { CropOptions } from "../../ops/crop/plan.js";
import {
  checkMethod,
  FIND_THRESHOLD_OPTIONS,
  type FindThresholdOptions,
} from "../../ops/find-threshold/plan.js";
import type { LocalThresholdOptions } from "../../ops/local-threshold/plan.js";
import type { MedianOptions } from "../../ops/median/plan.js";
import type { RelabelOptions } from "../../ops/relabel/plan.js";
import type { SmoothOptions } from "../../ops/smooth/plan.js";
import type { SubtractBackgroundOptions } from "../../ops/subtract-background/plan.js";
import { checkRoom, taskRoom } from "../budget.js";
import {
  GRID_RUN_OPTIONS,
  type GridInput,
  inputOf,
  layoutOf,
  openBeside,
  openGrid,
} from "../grid-request.js";
import { planBlocks } from "../label/plan.js";
import { checkRun, pick, type Settings } from "../options.js";
import { type Submission, submit } from "../submit.js";
import type { GridFacts, GridRunOptions, ZarrSource } from "../types.js";
import { filteringBytes, type FilterRequest } from "./plan.js";
import { type Filter, type FilterCall, type FilterPlan, FILTERS } from "./table.js";

type Writing<Options> = Omit<Options, "out" | "periodic"> &
  GridRunOptions & { output: string | URL };

function inBlocks(
  arrays: readonly ZarrArray[],
  { chunks }: GridInput,
  plan: FilterPlan,
  settings: Settings,
): Pick<Submission, "inputs" | "layout"> {
  return {
    inputs: arrays.map(({ folder }) => folder),
    layout() {
      const planned = planBlocks(arrays, chunks, settings);
      const block = triple((axis) => Math.min(planned[axis], plan.part?.size[axis] ?? Infinity));
      const bytes = filteringBytes(arrays, plan, block);
      checkRoom("a block with its halo", bytes, taskRoom(settings, 1), "use smaller chunks");
      return { block };
    },
  };
}

async function runFilter(
  call: FilterCall,
  path: string | URL,
  given: GridRunOptions | undefined,
  maskSource?: ZarrSource,
): Promise<GridFacts> {
  const filter: Filter = FILTERS[call];
  const own = Object.keys(filter.options).filter((option) => option !== "periodic");
  const settings = checkRun(filter.name, given, [...own, ...GRID_RUN_OPTIONS]);
  if (settings.output === undefined) {
    throw invalid(
      `${filter.name} needs a place for its result: give output, such as "filtered.zarr"`,
    );
  }
  const input = await openGrid(filter.name, path, given, settings);
  const { array, facts } = input;
  const mask = call === "combine" ? await openBeside("mask", maskSource!) : undefined;
  const options = pick(given, own);
  const plan = filter.plan(layoutOf(array, facts.spacing), options, mask && layoutOf(mask));
  const box = plan.part && (options as CropOptions).box;
  const request = (pathTo: (input: string) => string): FilterRequest => {
    const whole = { ...input.request(pathTo, options), mask: mask && inputOf(mask, pathTo) };
    if (!box) return whole;
    const { spacing, origin } = whole.output!;
    const moved = croppedMeta(
      { shape: array.shape, spacing, meta: { format: "zarr", origin: origin && [...origin] } },
      box,
    );
    return { ...whole, output: { ...whole.output!, origin: moved.origin } };
  };
  const blocks = inBlocks(mask ? [array, mask] : [array], input, plan, settings);
  await submit({ call, request, ...blocks }, settings);
  if (!box) return facts;
  return {
    ...facts,
    shape: plan.part.size.slice(-array.shape.length),
    meta: croppedMeta(facts, box),
  };
}

async function runThreshold(
  name: string,
  own: readonly string[],
  path: string | URL,
  given: GridRunOptions | undefined,
): Promise<number> {
  const settings = checkRun(name, given, [...own, ...GRID_RUN_OPTIONS]);
  if (settings.output !== undefined) throw invalid(`${name} writes no grid: leave out output`);
  const options = pick(given, own);
  const call = checkMethod(options) === "otsu" ? "otsu" : "find-threshold";
  const input = await openGrid(name, path, given, settings);
  const blocks = inBlocks(
    [input.array],
    input,
    { halo: ORIGIN, dtype: input.array.dtype },
    settings,
  );
  return submit<number>(
    { call, request: (pathTo) => input.request(pathTo, options), ...blocks },
    settings,
  );
}

/** Writes what `smooth` gives in memory. */
export function smooth(path: string | URL, options: Writing<SmoothOptions>): Promise<GridFacts> {
  return runFilter("smooth", path, options);
}

/** Writes what `subtractBackground` gives in memory. */
export function subtractBackground(
  path: string | URL,
  options: Writing<SubtractBackgroundOptions>,
): Promise<GridFacts> {
  return runFilter("subtract-background", path, options);
}

/** Writes what `median` gives in memory. */
export function median(path: string | URL, options: Writing<MedianOptions>): Promise<GridFacts> {
  return runFilter("median", path, options);
}

/** Writes what `localThreshold` gives in memory. */
export function localThreshold(
  path: string | URL,
  options: Writing<LocalThresholdOptions>,
): Promise<GridFacts> {
  return runFilter("local-threshold", path, options);
}

/** Writes what `relabel` gives in memory. */
export function relabel(path: string | URL, options: Writing<RelabelOptions>): Promise<GridFacts> {
  return runFilter("relabel", path, options);
}

/** Writes what `combine` gives in memory. */
export function combine(
  path: string | URL,
  mask: ZarrSource,
  options: Writing<CombineOptions>,
): Promise<GridFacts> {
  return runFilter("combine", path, options, mask);
}

/** Writes what `crop` gives in memory, where it lay in the world. It gives the part's shape and place. */
export function crop(path: string | URL, options: Writing<CropOptions>): Promise<GridFacts> {
  return runFilter("crop", path, options);
}

/** What `otsu` gives in memory. */
export function otsu(
  path: string | URL,
  options?: Omit<GridRunOptions, "output">,
): Promise<number> {
  return runThreshold("otsu", [], path, options);
}

/** What `findThreshold` gives in memory. */
export function findThreshold(
  path: string | URL,
  options?: FindThresholdOptions & Omit<GridRunOptions, "output">,
): Promise<number> {
  return runThreshold("findThreshold", Object.keys(FIND_THRESHOLD_OPTIONS), path, options);
}
