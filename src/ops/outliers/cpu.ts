import type { Points } from "../../core/cloud.js";
import { allocate } from "../../core/dtype.js";
import { forRanges } from "../../cpu/loops.js";
import { POINT_BYTES, POINT_INDEX } from "../../points/kernels/layout.js";
import { resultFor } from "../../cpu/results.js";
import type { CpuCaller } from "../../cpu/runtime.js";
import { forEachMeanDistance } from "../../points/cpu/mean-distance.js";
import { CpuOctree } from "../../points/cpu/octree.js";
import { countByPosition, forEachSkipped } from "../../points/cpu/search.js";
import { type PointJob, type Tree } from "../../points/cpu/tree.js";
import { inputsOf, withTrees } from "../../points/cpu/with-trees.js";
import type { Octree } from "../../points/octree.js";
import { type OutliersOptions, type OutliersPlan, planOutliers } from "./plan.js";

async function flagByScore(
  job: PointJob,
  tree: Tree,
  { k, deviations }: { k: number; deviations: number },
  flags: Uint8Array,
): Promise<void> {
  const scores = allocate("float64", tree.size);
  // Welford's running mean and sum of squared deviations.
  let [count, mean, squares] = [0, 0, 0];
  job.set({ excludeSelf: true });
  await forEachMeanDistance(job, tree, { k, share: 1 }, (index, score) => {
    const step = score - mean;
    mean += step / ++count;
    squares += step * (score - mean);
    scores[index] = score;
  });
  const cut = mean + deviations * Math.sqrt(squares / Math.max(count - 1, 1));
  for (let index = 0; index < tree.size; index++) flags[index] = +(scores[index] > cut);
}

function flagRange(
  first: number,
  end: number,
  counts: Uint32Array,
  least: number,
  indices: Int32Array,
  step: number,
  flags: Uint8Array,
): void {
  for (let position = first; position < end; position++)
    flags[indices[step * position]] = +(counts[position] < least);
}

async function flagByCount(
  job: PointJob,
  tree: Tree,
  { radius, minNeighbors }: { radius: number; minNeighbors: number },
  flags: Uint8Array,
): Promise<void> {
  const counts = await countByPosition(job, tree, { radius, excludeSelf: true }, 1, minNeighbors);
  const found = job.heap.view("uint32", counts, tree.finite);
  const words = POINT_BYTES / 4;
  const indices = job.heap.view("int32", tree.points, words * tree.size).subarray(POINT_INDEX);
  forRanges(found.length, flagRange, found, minNeighbors, indices, words, flags);
}

async function flagOutliers(
  job: PointJob,
  tree: Tree,
  plan: OutliersPlan,
  flags: Uint8Array,
): Promise<void> {
  await ("k" in plan ? flagByScore(job, tree, plan, flags) : flagByCount(job, tree, plan, flags));
  forEachSkipped(job, tree, (index) => (flags[index] = 1));
}

export async function outliers(
  cpu: CpuCaller,
  points: Points | Octree,
  options: OutliersOptions,
): Promise<Uint8Array> {
  const source = CpuOctree.sourceOf(points);
  const plan = planOutliers(options);
  const flags = resultFor(cpu, "uint8", source.size, options.out, (out) => out, inputsOf(source));
  await withTrees(cpu, [source], options, (job, tree) => flagOutliers(job, tree, plan, flags));
  return flags;
}
