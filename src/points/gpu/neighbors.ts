// The searches whose rows have one length: `nearest` and `count`.
import type { GpuJob } from "../../gpu/job.js";
import { Output } from "../../gpu/output.js";
import { partOf } from "../../gpu/results.js";
import type { CountPlan, NearestPlan } from "../plan.js";
import { batchesOf, type QueryInput, recordsOf, type Rows } from "./queries.js";
import { countNeighbors, findNeighbors, type Search } from "./search.js";
import type { Tree } from "./tree.js";

/** Besides its neighbours, each row may need this many bytes for a squared radius. */
export const ROW_BYTES = 8;

export async function searchOf(
  job: GpuJob,
  tree: Tree,
  input: QueryInput,
  rows: Rows,
  { radius, excludeSelf }: CountPlan,
): Promise<Search> {
  const queries = await recordsOf(job, tree, input, rows);
  const search = { tree, queries, excludeSelf, firstIndex: rows.first };
  if (typeof radius === "number") return { ...search, radius };
  const radii = radius.subarray(rows.first, rows.first + rows.count);
  return { ...search, radius: await job.table(radii.map((length) => length * length)) };
}

export async function forEachBatch(
  job: GpuJob,
  batches: readonly Rows[],
  work: (rows: Rows) => Promise<void>,
): Promise<void> {
  for (const [index, rows] of batches.entries()) {
    await job.scoped(() => work(rows));
    job.progress((index + 1) / batches.length);
  }
}

export async function nearest(
  job: GpuJob,
  tree: Tree,
  input: QueryInput,
  { k, maxDistance, epsilon, excludeSelf }: NearestPlan,
  out: unknown,
): Promise<unknown> {
  const { source, size } = input;
  const indices = new Output(job, source, "int32", size * k, partOf(out, "indices"));
  const distances = new Output(job, source, "float32", size * k, partOf(out, "distances"));
  await forEachBatch(job, batchesOf(job, input, Math.max(4 * k, ROW_BYTES)), async (rows) => {
    const search = await searchOf(job, tree, input, rows, { radius: maxDistance, excludeSelf });
    const windows = [indices, distances].map((part) => part.open(rows.first * k, rows.count * k));
    const to = { k, epsilon, indices: windows[0].slice, distances: windows[1].slice };
    await findNeighbors(job, search, to);
    for (const window of windows) await window.commit();
  });
  return { indices: await indices.deliver(), distances: await distances.deliver() };
}

export async function count(
  job: GpuJob,
  tree: Tree,
  input: QueryInput,
  plan: CountPlan,
  out: unknown,
): Promise<unknown> {
  const counts = new Output(job, input.source, "uint32", input.size, out);
  await forEachBatch(job, batchesOf(job, input, ROW_BYTES), async (rows) => {
    const window = counts.open(rows.first, rows.count);
    await countNeighbors(job, await searchOf(job, tree, input, rows, plan), window.slice);
    await window.commit();
  });
  return counts.deliver();
}
