import { checkSameDimensions, type Points } from "../../core/cloud.js";
import { type CallOptions, checkOptions } from "../../core/options.js";
import { forRanges, totalOf } from "../../cpu/loops.js";
import { resultFor } from "../../cpu/results.js";
import type { CpuCaller } from "../../cpu/runtime.js";
import { withMeanDistances } from "../../points/cpu/mean-distance.js";
import { CpuOctree } from "../../points/cpu/octree.js";
import { scatterByIndex, selectTree } from "../../points/cpu/search.js";
import type { PointJob, Tree } from "../../points/cpu/tree.js";
import { inputsOf, withTrees } from "../../points/cpu/with-trees.js";
import type { Octree } from "../../points/octree.js";
import type { CloudComparison } from "./plan.js";

function sumAndLargest(first: number, end: number, distances: Float64Array): number[] {
  let [sum, largest] = [0, 0];
  for (let at = first; at < end; at++) {
    sum += distances[at];
    largest = Math.max(largest, distances[at]);
  }
  return [sum, largest];
}

/** Fills `distances`, and returns the mean and the largest over the finite points. */
async function measureOneWay(
  job: PointJob,
  [from, to]: Tree[],
  distances: Float32Array,
  share: number,
): Promise<[number, number]> {
  if (from.finite === 0 || to.finite === 0) distances.fill(Infinity);
  if (from.finite === 0) return [0, 0];
  if (to.finite === 0) return [Infinity, Infinity];
  selectTree(job, to, from);
  return withMeanDistances(job, from, { k: 1, share }, (found) => {
    scatterByIndex(job, from, found, distances, Infinity);
    const ranges = forRanges(found.length, sumAndLargest, found);
    return [totalOf(ranges) / from.finite, ranges.reduce((most, own) => Math.max(most, own[1]), 0)];
  });
}

export async function compareClouds(
  cpu: CpuCaller,
  first: Points | Octree,
  second: Points | Octree,
  options?: CallOptions<CloudComparison>,
): Promise<CloudComparison> {
  const [a, b] = [CpuOctree.sourceOf(first, "a"), CpuOctree.sourceOf(second, "b")];
  checkSameDimensions(a, { ...b, stride: b.dimensions });
  const { out } = checkOptions("compareClouds", options, []);
  const aToB = resultFor(cpu, "float32", a.size, out, (old) => old.aToB, inputsOf(a, b));
  const bToA = resultFor(cpu, "float32", b.size, out, (old) => old.bToA, inputsOf(a, b));
  return withTrees(cpu, [a, b], options, async (job, aTree, bTree) => {
    const [aMean, aLargest] = await measureOneWay(job, [aTree, bTree], aToB, 0.5);
    const [bMean, bLargest] = await measureOneWay(job, [bTree, aTree], bToA, 1);
    return { aToB, bToA, chamfer: aMean + bMean, hausdorff: Math.max(aLargest, bLargest) };
  });
}
