import { checkSameShape } from "../../core/grid.js";
import type { RegionTable } from "../../core/table.js";
import { LABEL_OPTIONS, type LabelOptions, planLabel } from "../../ops/label/plan.js";
import { GRID_RUN_OPTIONS, inputOf, layoutOf, openBeside, openGrid } from "../grid-request.js";
import { labelTypeFor } from "../numbering.js";
import { checkRun, pick } from "../options.js";
import { type Submission, submit } from "../submit.js";
import type { GridFacts, GridRunOptions, ZarrSource } from "../types.js";
import type { LabelOutcome, LabelRequest } from "./schedule.js";
import { planBlocks } from "./plan.js";

export interface ChunkedLabelOptions extends Omit<LabelOptions, "out">, GridRunOptions {}

export interface ChunkedRegionsOptions extends ChunkedLabelOptions {
  /** A Zarr grid of the same shape, summarised over each region. */
  intensity?: ZarrSource;
}

export interface ChunkedLabels extends GridFacts {
  count: number;
  /** The type of the labels. */
  dtype: "uint32" | "uint64";
}

const OWN_OPTIONS = Object.keys(LABEL_OPTIONS);

async function run(
  call: "label" | "regions",
  path: string | URL,
  given?: ChunkedRegionsOptions,
): Promise<LabelOutcome & { facts: GridFacts }> {
  const own = [...OWN_OPTIONS, ...GRID_RUN_OPTIONS, ...(call === "regions" ? ["intensity"] : [])];
  const settings = checkRun(call, given, own);
  const input = await openGrid(call, path, given, settings);
  const options = pick(given, OWN_OPTIONS);
  planLabel(layoutOf(input.array), options);
  const intensity =
    given?.intensity === undefined ? undefined : await openBeside("intensity", given.intensity);
  if (intensity) checkSameShape(layoutOf(input.array), layoutOf(intensity), "intensity");
  const arrays = intensity ? [input.array, intensity] : [input.array];
  const submission: Submission = {
    call,
    inputs: arrays.map(({ folder }) => folder),
    request: (pathTo): LabelRequest => ({
      ...input.request(pathTo, options),
      intensity: intensity && inputOf(intensity, pathTo),
    }),
    layout: () => ({ block: planBlocks(arrays, input.chunks, settings) }),
  };
  return { ...(await submit<LabelOutcome>(submission, settings)), facts: input.facts };
}

/** Labels a Zarr grid as `label` does in memory. Without `output` it only counts. */
export async function label(
  path: string | URL,
  options?: ChunkedLabelOptions,
): Promise<ChunkedLabels> {
  const { count, facts } = await run("label", path, options);
  return { count, dtype: labelTypeFor(count), ...facts };
}

/** The table of a Zarr grid's components. With `output` it writes their labels too. */
export async function regions(
  path: string | URL,
  options?: ChunkedRegionsOptions,
): Promise<RegionTable<Uint32Array>> {
  return (await run("regions", path, options)).table!;
}
