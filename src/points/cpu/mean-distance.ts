import { Action } from "../kernels/action.js";
import { searchRows } from "./search.js";
import type { PointJob, Tree } from "./tree.js";

/** Reports each finite query's mean distance to its k nearest points, in tree order. */
export function forEachMeanDistance(
  job: PointJob,
  queries: Tree,
  search: { k: number; share: number },
  visit: (index: number, distance: number) => void,
): Promise<void> {
  return searchRows(job, queries, {
    ...search,
    action: Action.MeanDistance,
    rowBytes: 8,
    take(slot, indices) {
      const distances = job.heap.view("float64", slot, indices.length);
      for (let row = 0; row < indices.length; row++) visit(indices[row], distances[row]);
    },
  });
}
