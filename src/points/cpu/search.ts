// Runs the search kernels. Queries are searched in tree order, and the calling thread moves each
// task's rows to their places in the result while the workers go on.
import type { TypedArray } from "../../core/dtype.js";
import { forRanges } from "../../cpu/loops.js";
import { aligned } from "../../cpu/heap.js";
import { Action } from "../kernels/action.js";
import { FOUND_BYTES, GROUP_BYTES, POINT_BYTES, POINT_INDEX } from "../kernels/layout.js";
import type { Neighbors } from "../octree.js";
import type { CountPlan, NearestPlan } from "../plan.js";
import { bitsOf, scatter } from "./scatter.js";
import { stageResult } from "./staging.js";
import { indexReader, type PointJob, type Tree } from "./tree.js";

/** A task takes about a millisecond, and its rows fit a core's own cache. */
const TASK_QUERIES = 2048;
const TASK_PAIRS = 32_768;
export const ALL = 2 ** 32 - 1;

export function scratchBytesFor(longestList: number): number {
  return GROUP_BYTES + FOUND_BYTES * (longestList + 1);
}

/** Tells the kernels which tree to search and with which queries, and resets every option. */
export function selectTree(job: PointJob, tree: Tree, queries = tree): void {
  const { points, nodes, size, finite } = tree;
  job.set({ points, nodes, size, finite, queries: queries.points, excludeSelf: false, staged: 0 });
  job.set({ slack: 1, radius: Infinity, radii: 0, counts: 0, enough: ALL, viewpoint: 0 });
  job.set({ isPlanar: tree.dimensions === 2 });
}

/** Cuts `count` queries into tasks, and tells the kernels. `pairsOf` is the size of a query's row. */
export function cutTasks(
  job: PointJob,
  count: number,
  pairsOf: number | Uint32Array = 1,
): number[] {
  const cuts = [0];
  if (typeof pairsOf === "number") {
    const step = Math.min(TASK_QUERIES, Math.ceil(TASK_PAIRS / pairsOf));
    while (cuts.at(-1)! < count) cuts.push(Math.min(cuts.at(-1)! + step, count));
  } else {
    for (let end = 1, first = 0; end <= count; end++) {
      const isFull = end - first >= TASK_QUERIES || pairsOf[end] - pairsOf[first] >= 4 * TASK_PAIRS;
      if (isFull || end === count) cuts.push((first = end));
    }
  }
  const address = job.allocate(4 * cuts.length);
  job.write(address, Uint32Array.from(cuts));
  job.set({ cuts: address });
  return cuts;
}

export interface RowSearch {
  readonly action: Action;
  /** Without `k`, the search is by radius. */
  readonly k?: number;
  readonly share: number;
  readonly rowBytes?: number;
  /** This is set for a staged result, which needs no slots. */
  readonly distancesOffset?: number;
  /** Gets a slot's rows, the indices of their queries, and the address of their distances. */
  readonly take?: (slot: number, indices: Int32Array, distances: number) => void;
}

/** A search that gives each finite query a row of one size, or nothing. */
export async function searchRows(job: PointJob, queries: Tree, search: RowSearch): Promise<void> {
  const { action, k, share, rowBytes = 0, take } = search;
  const cuts = cutTasks(job, queries.finite, k);
  const distancesOffset = aligned(rowBytes * (cuts[1] ?? 0));
  const indices = new Int32Array(cuts[1] ?? 0);
  job.set({ action, k: k ?? 0, distancesOffset: search.distancesOffset ?? distancesOffset });
  await job.run({
    kernel: k === undefined ? "searchRadius" : "searchNearest",
    tasks: cuts.length - 1,
    share,
    slotBytes: (action === Action.Neighbors ? 2 : 1) * distancesOffset,
    scratchBytes: scratchBytesFor(k ?? 0),
    drain(task, slot) {
      if (!take) return;
      const indexAt = indexReader(job.heap, queries);
      const rows = cuts[task + 1] - cuts[task];
      for (let row = 0; row < rows; row++) indices[row] = indexAt(cuts[task] + row);
      take(slot, indices.subarray(0, rows), slot + distancesOffset);
    },
  });
}

export function forEachSkipped(job: PointJob, tree: Tree, visit: (index: number) => void): void {
  const indexAt = indexReader(job.heap, tree);
  for (let position = tree.finite; position < tree.size; position++) visit(indexAt(position));
}

/** Allocates an array for the start and the end of each row of a task. */
export function spanRoom({ finite }: Tree): Uint32Array {
  return new Uint32Array(2 * Math.min(finite, TASK_QUERIES));
}

export function nearestUniforms(plan: NearestPlan): Record<"k" | "radius" | "slack", number> {
  // The slack is slightly below (1 + epsilon)², so that rounding cannot exceed the promised error.
  const slack = Math.min(Math.max((1 + plan.epsilon) ** 2 * (1 - 1e-6), 1), Number.MAX_VALUE);
  return { k: plan.k, radius: plan.maxDistance, slack };
}

export async function findNearest(
  job: PointJob,
  queries: Tree,
  plan: NearestPlan,
  { indices, distances }: Neighbors,
): Promise<void> {
  const { k, excludeSelf } = plan;
  const search = { action: Action.Neighbors, k, share: 1 };
  job.set({ ...nearestUniforms(plan), excludeSelf });
  const staging = stageResult(job, indices, distances);
  if (staging) {
    await searchRows(job, queries, { ...search, distancesOffset: staging.distancesOffset });
    await staging.read();
  } else {
    const room = spanRoom(queries);
    await searchRows(job, queries, {
      ...search,
      rowBytes: 4 * k,
      take(slot, rows, slotDistances) {
        for (let row = 0; row < rows.length; row++) {
          room[2 * row] = rows[row] * k;
          room[2 * row + 1] = (rows[row] + 1) * k;
        }
        const spans = room.subarray(0, 2 * rows.length);
        scatter(indices, job.heap.view("int32", slot, rows.length * k), spans);
        scatter(bitsOf(distances), job.heap.view("int32", slotDistances, rows.length * k), spans);
      },
    });
  }
  forEachSkipped(job, queries, (index) => {
    indices.fill(-1, index * k, (index + 1) * k);
    distances.fill(Infinity, index * k, (index + 1) * k);
  });
}

/**
 * Counts each query's neighbours into a new block, in tree order. A count may stop early once it
 * reaches `enough`.
 */
export async function countByPosition(
  job: PointJob,
  queries: Tree,
  { radius, excludeSelf }: CountPlan,
  share: number,
  enough = ALL,
): Promise<number> {
  const counts = job.allocate(4 * queries.finite);
  job.set({ counts, excludeSelf, enough: Math.min(enough + Number(excludeSelf), ALL) });
  if (typeof radius === "number") {
    job.set({ radius });
  } else {
    const radii = job.allocate(radius.byteLength);
    job.write(radii, radius);
    job.set({ radii });
  }
  await searchRows(job, queries, { action: Action.Count, share });
  return counts;
}

function scatterRange(
  first: number,
  end: number,
  values: TypedArray,
  indices: Int32Array,
  step: number,
  to: TypedArray,
): void {
  for (let position = first; position < end; position++)
    to[indices[step * position]] = values[position];
}

/** Moves a value for each finite point from the tree's order to the caller's. The other points get `blank`. */
export function scatterByIndex(
  job: PointJob,
  tree: Tree,
  values: TypedArray,
  to: TypedArray,
  blank: number,
): void {
  const words = POINT_BYTES / 4;
  const indices = job.heap.view("int32", tree.points, words * tree.size).subarray(POINT_INDEX);
  forRanges(tree.finite, scatterRange, values, indices, words, to);
  forEachSkipped(job, tree, (index) => (to[index] = blank));
}

export function countsByIndex(job: PointJob, queries: Tree, from: number, to: Uint32Array): void {
  scatterByIndex(job, queries, job.heap.view("uint32", from, queries.finite), to, 0);
}
