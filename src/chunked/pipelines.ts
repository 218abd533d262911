import { clusterPipeline } from "./cluster/pipeline.js";
import { distancePipeline } from "./distance/pipeline.js";
import { labelPipeline } from "./label/pipeline.js";
import type { Pipeline } from "./pipeline.js";
import type { Scratch } from "./scratch.js";
import { type Call, damagedState, type State } from "./state.js";

const PIPELINES: Record<Call, (state: never, scratch: Scratch) => Promise<Pipeline>> = {
  label: labelPipeline,
  regions: labelPipeline,
  distance: distancePipeline,
  "squared-distance": distancePipeline,
  "signed-distance": distancePipeline,
  cluster: clusterPipeline,
};

/** The submitter and every worker derive the same stages from the state. */
export function pipelineOf(state: State, scratch: Scratch): Promise<Pipeline> {
  if (!Object.hasOwn(PIPELINES, state.call)) throw damagedState(scratch.folder);
  return PIPELINES[state.call](state as never, scratch);
}
