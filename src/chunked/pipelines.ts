import type { Pipeline } from "./pipeline.js";
import type { Scratch } from "./scratch.js";
import { type Call, damagedState, type State } from "./state.js";

type Load = () => Promise<(state: never, scratch: Scratch) => Promise<Pipeline>>;

// Pipelines load on demand, so that a worker process starts quickly and stays small.
const label: Load = async () => (await import("./label/pipeline.js")).labelPipeline;
const distance: Load = async () => (await import("./distance/pipeline.js")).distancePipeline;
const filter: Load = async () => (await import("./filter/pipeline.js")).filterPipeline;
const threshold: Load = async () =>
  (await import("./filter/threshold-pipeline.js")).thresholdPipeline;
const measure: Load = async () => (await import("./measure/pipeline.js")).measurePipeline;

const PIPELINES: Record<Call, Load> = {
  label,
  regions: label,
  measure,
  contacts: measure,
  overlaps: measure,
  distance,
  "squared-distance": distance,
  "signed-distance": distance,
  smooth: filter,
  "subtract-background": filter,
  median: filter,
  "local-threshold": filter,
  relabel: filter,
  combine: filter,
  crop: filter,
  otsu: threshold,
  "find-threshold": threshold,
  cluster: async () => (await import("./cluster/pipeline.js")).clusterPipeline,
};

/** The submitter and every worker derive the same stages from the state. */
export async function pipelineOf(state: State, scratch: Scratch): Promise<Pipeline> {
  if (!Object.hasOwn(PIPELINES, state.call)) throw damagedState(scratch.folder);
  return (await PIPELINES[state.call]())(state as never, scratch);
}
