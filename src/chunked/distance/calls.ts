import { invalid } from "../../core/errors.js";
import { DISTANCE_OPTIONS, type DistanceOptions } from "../../distance/plan.js";
import { GRID_RUN_OPTIONS, layoutOf, openGrid } from "../grid-request.js";
import { checkRun, pick } from "../options.js";
import type { Call } from "../state.js";
import { type Submission, submit } from "../submit.js";
import type { Extremes, GridFacts, GridRunOptions } from "../types.js";
import { planBlocks, planPencils } from "./plan.js";

export interface ChunkedDistanceOptions extends Omit<DistanceOptions, "out">, GridRunOptions {
  output: string | URL;
}

export interface ChunkedDistances extends GridFacts, Extremes {}

/** The spacing is an option of the run. */
const OWN_OPTIONS = Object.keys(DISTANCE_OPTIONS).filter((name) => name !== "spacing");

async function run(
  name: string,
  call: Call,
  path: string | URL,
  given: ChunkedDistanceOptions,
): Promise<ChunkedDistances> {
  const settings = checkRun(name, given, [...OWN_OPTIONS, ...GRID_RUN_OPTIONS]);
  if (settings.output === undefined) {
    throw invalid(`${name} needs a place for its result: give output, such as "distance.zarr"`);
  }
  const { array, facts, chunks, request } = await openGrid(name, path, given, settings);
  const options = pick(given, OWN_OPTIONS);
  const plan = planPencils(call, layoutOf(array, facts.spacing), options);
  const submission: Submission = {
    call,
    inputs: [array.folder],
    request: (pathTo) => request(pathTo, options),
    layout: () => ({ block: planBlocks(array, plan, chunks, settings) }),
  };
  return { ...(await submit<Extremes>(submission, settings)), ...facts };
}

/** Writes the exact distance from each pixel of a Zarr grid to its nearest site, as float32. */
export function distanceTransform(
  path: string | URL,
  options: ChunkedDistanceOptions,
): Promise<ChunkedDistances> {
  return run("distanceTransform", "distance", path, options);
}

/** Writes the squared distances as uint32. The spacing must be whole numbers. */
export function squaredDistanceTransform(
  path: string | URL,
  options: ChunkedDistanceOptions,
): Promise<ChunkedDistances> {
  return run("squaredDistanceTransform", "squared-distance", path, options);
}

/** The distance to the foreground minus the distance to the background: negative inside. */
export function signedDistance(
  path: string | URL,
  options: Omit<ChunkedDistanceOptions, "multiLabel">,
): Promise<ChunkedDistances> {
  return run("signedDistance", "signed-distance", path, options);
}
