// Finds the nearest neighbours of all of a tree's points, in as little memory as a reduction needs.
import type { Slice } from "../../gpu/buffers.js";
import type { GpuJob } from "../../gpu/job.js";
import { forEachBatch } from "./neighbors.js";
import { cutRows } from "./queries.js";
import { findNeighbors, type Search } from "./search.js";

/**
 * The rows of neighbours use at most this many bytes for each point, or `LEAST_ROW_BYTES` in all if
 * that is more.
 */
const ROW_BYTES_PER_POINT = 24;

const LEAST_ROW_BYTES = 2 ** 24;

/**
 * Finds the k nearest neighbours of each of a tree's points, for one range of the tree's order at a
 * time.
 */
export function forEachStretch(
  job: GpuJob,
  whole: Search,
  { k, shift }: { k: number; shift?: number },
  reduce: (
    search: Required<Pick<Search, "slots">> & Search,
    rows: Record<string, Slice>,
  ) => unknown,
): Promise<void> {
  const { size } = whole.tree;
  const bytes = Math.max(size * ROW_BYTES_PER_POINT, LEAST_ROW_BYTES);
  const most = Math.floor(Math.min(bytes, job.context.bindingBytes) / (4 * k));
  return forEachBatch(job, cutRows(size, most), async (slots) => {
    const [indices, distances] = [0, 1].map(() => job.scratch(4 * k * Math.min(most, size)));
    await findNeighbors(job, { ...whole, slots }, { k, shift, indices, distances });
    await reduce({ ...whole, slots }, { indices, distances });
  });
}
