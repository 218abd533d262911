import type { Points } from "../../core/cloud.js";
import { momentsOnThreads } from "../../cpu/arrays.js";
import { allocateForLoop, forRanges } from "../../cpu/loops.js";
import { resultFor } from "../../cpu/results.js";
import type { CpuCaller } from "../../cpu/runtime.js";
import { withMeanDistances } from "../../points/cpu/mean-distance.js";
import { CpuOctree } from "../../points/cpu/octree.js";
import { countByPosition, scatterByIndex } from "../../points/cpu/search.js";
import { type PointJob, type Tree } from "../../points/cpu/tree.js";
import { inputsOf, withTrees } from "../../points/cpu/with-trees.js";
import type { Octree } from "../../points/octree.js";
import { type OutliersOptions, type OutliersPlan, planOutliers } from "./plan.js";

function flagOutside(
  first: number,
  end: number,
  values: Float64Array | Uint32Array,
  least: number,
  most: number,
  flags: Uint8Array,
): void {
  for (let at = first; at < end; at++) flags[at] = +(values[at] < least || values[at] > most);
}

async function flagOutliers(
  job: PointJob,
  tree: Tree,
  plan: OutliersPlan,
  flags: Uint8Array,
): Promise<void> {
  const { finite } = tree;
  const inTreeOrder = allocateForLoop("uint8", finite);
  if ("k" in plan) {
    job.set({ excludeSelf: true });
    await withMeanDistances(job, tree, { k: plan.k, share: 1 }, (scores) => {
      const { mean, squares } = momentsOnThreads(scores);
      const cut = mean + plan.deviations * Math.sqrt(squares / Math.max(finite - 1, 1));
      forRanges(finite, flagOutside, scores, 0, cut, inTreeOrder);
    });
  } else {
    const { radius, minNeighbors } = plan;
    const counts = await countByPosition(job, tree, { radius, excludeSelf: true }, 1, minNeighbors);
    const found = job.heap.view("uint32", counts, finite);
    forRanges(finite, flagOutside, found, minNeighbors, Infinity, inTreeOrder);
  }
  scatterByIndex(job, tree, inTreeOrder, flags, 1);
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
