import type { Schedule } from "./schedule.js";
import type { Scratch } from "./scratch.js";
import { type Call, damagedState, type State } from "./state.js";

type Load = () => Promise<(state: never, scratch: Scratch) => Promise<Schedule>>;

// Schedules load on demand, so that a worker process starts quickly and stays small.
const label: Load = async () => (await import("./label/schedule.js")).labelSchedule;
const distance: Load = async () => (await import("./distance/schedule.js")).distanceSchedule;
const filter: Load = async () => (await import("./filter/schedule.js")).filterSchedule;
const threshold: Load = async () =>
  (await import("./filter/threshold-schedule.js")).thresholdSchedule;
const measure: Load = async () => (await import("./measure/schedule.js")).measureSchedule;

const SCHEDULES: Record<Call, Load> = {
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
  batch: async () => (await import("./batch/schedule.js")).batchSchedule,
  cluster: async () => (await import("./cluster/schedule.js")).clusterSchedule,
  ground: async () => (await import("./tiles/schedules.js")).groundSchedule,
  rasterize: async () => (await import("./tiles/schedules.js")).rasterizeSchedule,
  merge: async () => (await import("./tiles/merge.js")).mergeSchedule,
};

/** The submitter and every worker derive the same stages from the state. */
export async function scheduleOf(state: State, scratch: Scratch): Promise<Schedule> {
  if (!Object.hasOwn(SCHEDULES, state.call)) throw damagedState(scratch.folder);
  return (await SCHEDULES[state.call]())(state as never, scratch);
}
