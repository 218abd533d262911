// Euclidean clustering and DBSCAN, by union-find during the walk.
import * as shaders from "../shaders.generated.js";
import type { Slice } from "../../gpu/buffers.js";
import { flagWords, numberFlagged } from "../../gpu/flags.js";
import type { GpuJob } from "../../gpu/job.js";
import { scan } from "../../gpu/scan.js";
import type { ClusterPlan } from "../plan.js";
import { countNeighbors, forEachQuery, type Search } from "./search.js";
import { type Tree, treeArguments } from "./tree.js";

/** Returns the exclusive prefix sums of the core points in tree order, followed by their total. */
async function rankCores(job: GpuJob, search: Search, minPoints: number): Promise<Slice> {
  const { size } = search.tree;
  const counts = job.scratch(4 * size + 4);
  await countNeighbors(job, search, counts, minPoints - 1);
  const ranks = flagWords(job, counts, size + 1, { least: minPoints });
  scan(job, ranks, size + 1);
  job.release(counts);
  return ranks;
}

/** Fills `labels`, and returns the number of clusters. */
export async function labelClusters(
  job: GpuJob,
  tree: Tree,
  { radius, minPoints, minSize, maxSize }: ClusterPlan,
  labels: Slice,
): Promise<number> {
  const { size, finite } = tree;
  const search = { tree, queries: tree, radius };
  const constants = {
    FULL: tree.full,
    BORDERS: minPoints > 1,
    SIZES: minSize > 1 || maxSize < Infinity,
  };
  const [names, sizes] = [job.zeros(4 * finite), job.zeros(4 * size)];
  const args = {
    ...treeArguments(tree),
    coreRanks: constants.BORDERS ? await rankCores(job, search, minPoints) : undefined,
    parents: job.scratch(4 * finite),
    wholes: job.zeros(8 * tree.nodeCount),
    names,
    sizes,
    labels,
  };
  job.forEach(shaders.startSets, finite, args);
  const finiteSlots = { first: 0, count: finite };
  await forEachQuery(job, shaders.linkCores, search, { args, constants }, finiteSlots);
  job.forEach(shaders.joinWholes, finite, args, constants);
  job.forEach(shaders.nameClusters, finite, { ...args, totals: names }, constants);
  job.forEach(shaders.spreadNames, finite, args, constants);
  await forEachQuery(job, shaders.claimPoints, search, {
    args,
    constants,
    k: constants.BORDERS ? undefined : 0,
  });

  const total = job.scratch(4);
  const kept = flagWords(job, sizes, size, { least: Math.max(minSize, 1), most: maxSize });
  const numbers = numberFlagged(job, kept, size, total);
  job.forEach(shaders.numberPoints, size, { labels, numbers, numbering: { shift: 0 } });
  return (await job.readWords(total, 1))[0];
}
