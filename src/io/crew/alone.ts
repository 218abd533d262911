import { chores } from "./chores.js";
import type { Crew } from "./crew.js";

/**
 * A pool that runs its tasks on the calling thread. It keeps a few in flight, so that their reads
 * overlap.
 */
export const ALONE: Crew = {
  width: 4,
  do: (async (name: keyof typeof chores, input: never) => chores[name](input)) as Crew["do"],
  dismiss() {},
};
