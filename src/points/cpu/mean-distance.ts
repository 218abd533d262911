import { Action } from "../kernels/action.js";
import { searchRows } from "./search.js";
import type { PointJob, Tree } from "./tree.js";

/** Calls `use` with each finite query's mean distance to its k nearest points, in tree order. */
export async function withMeanDistances<T>(
  job: PointJob,
  queries: Tree,
  search: { k: number; share: number },
  use: (distances: Float64Array) => T,
): Promise<T> {
  const staged = job.allocate(8 * queries.finite);
  job.set({ staged });
  await searchRows(job, queries, { ...search, action: Action.MeanDistance });
  const result = use(job.heap.view("float64", staged, queries.finite));
  job.free(staged);
  return result;
}
