// Queries, cut into batches of consecutive indices that fit the device, each in Morton order.
import { listPlaces } from "../../gpu/flags.js";
import type { GpuJob } from "../../gpu/job.js";
import { scan } from "../../gpu/scan.js";
import { flagRows, takeRecords } from "../shaders.generated.js";
import { type CloudInput, cloudToDevice, mostPoints } from "./cloud.js";
import { surveyCloud } from "./frame.js";
import { recordBytes, type Records, sortRecords } from "./records.js";
import { buildTree, type Tree, treeArguments } from "./tree.js";

/** A tree's own points, or others. */
export type QueryInput = Tree | CloudInput;

/** Consecutive rows of a result. */
export interface Rows {
  readonly first: number;
  readonly count: number;
}

export function cutRows(size: number, most: number): Rows[] {
  return Array.from({ length: Math.ceil(size / most) }, (_, at) => ({
    first: at * most,
    count: Math.min(most, size - at * most),
  }));
}

/** Batches whose records fit a binding, as do their results of `rowBytes` each. */
export function batchesOf(job: GpuJob, queries: QueryInput, rowBytes: number): Rows[] {
  const most =
    "nodes" in queries
      ? Math.floor(job.context.bindingBytes / rowBytes)
      : mostPoints(job.context, queries, Math.max(recordBytes({ full: true }), rowBytes));
  return cutRows(queries.size, Math.max(most, 1));
}

function takeRows(job: GpuJob, tree: Tree, rows: Rows): Records {
  const { size, full, bits } = tree;
  const flags = job.scratch(4 * size + 4);
  job.forEach(flagRows, size, { ...treeArguments(tree), rows: { ...rows }, flags }, { FULL: full });
  scan(job, flags, size + 1);
  const places = listPlaces(job, flags, size, rows.count);
  const records = job.scratch(rows.count * recordBytes({ full }));
  job.forEach(takeRecords, rows.count, { ...treeArguments(tree), places, records }, { FULL: full });
  job.release(flags, places);
  return { points: records, size: rows.count, full, bits };
}

/** The records of a batch, in the frame of the tree that they search. */
export async function recordsOf(
  job: GpuJob,
  tree: Tree,
  queries: QueryInput,
  rows: Rows,
): Promise<Records> {
  if ("nodes" in queries) return rows.count === tree.size ? tree : takeRows(job, tree, rows);
  const cloud = await cloudToDevice(job, queries, rows.first, rows.count);
  const surveyed = await surveyCloud(job, cloud);
  const allocate = job.scratch.bind(job);
  const { levels, ...records } = await sortRecords(job, cloud, surveyed, tree.frame, allocate);
  job.release(levels);
  return records;
}

/** The tree that was given, or a new one of the points. */
export async function treeOf(job: GpuJob, input: QueryInput): Promise<Tree> {
  return "nodes" in input ? input : buildTree(job, input);
}
