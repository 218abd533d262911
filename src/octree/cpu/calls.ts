// The point-cloud calls on the CPU.
import { checkCloud, checkSameDimensions, type HostCloud, type Points } from "../../core/cloud.js";
import { allocate } from "../../core/dtype.js";
import { decodeOctreeBytes } from "../../core/octree-bytes.js";
import { type CallOptions, checkOptions, resultArray } from "../../core/options.js";
import type * as calls from "../../core/point-calls.js";
import * as plans from "../../core/point-plans.js";
import type { Cpu } from "../../cpu/runtime.js";
import { kernels } from "../kernels.generated.js";
import { assignVoxels, centroidsOf } from "./downsample.js";
import { CpuOctree, LARGE_CLOUD_POINTS } from "./octree.js";
import { Action, aimAt, ALL, countByPosition, cutTasks, forEachSkipped } from "./search.js";
import { scratchBytesFor, searchRows } from "./search.js";
import { buildTree, indexReader, type PointJob, type Tree } from "./tree.js";

type Source = Tree | HostCloud;

function inputsOf(...sources: Source[]): HostCloud["positions"][] {
  return sources.flatMap((source) => ("positions" in source ? [source.positions] : []));
}

/** Runs `work` on a tree for each source, with the kernels aimed at the first. */
function withTrees<T>(
  cpu: Cpu,
  sources: Source[],
  options: CallOptions | undefined,
  work: (job: PointJob, ...trees: Tree[]) => Promise<T>,
): Promise<T> {
  const isLarge = sources.some(({ size }) => size >= LARGE_CLOUD_POINTS);
  return cpu.run(kernels, isLarge, options, async (job) => {
    const trees: Tree[] = [];
    for (const source of sources) {
      trees.push("positions" in source ? await buildTree(job, source, 0.2) : source);
    }
    aimAt(job, trees[0]);
    return work(job, ...trees);
  });
}

async function build(cpu: Cpu, cloud: HostCloud, options?: CallOptions): Promise<calls.Octree> {
  let octree: CpuOctree | undefined;
  try {
    return await cpu.run(kernels, cloud.size >= LARGE_CLOUD_POINTS, options, async (job) => {
      return (octree = new CpuOctree(cpu, job, await buildTree(job, cloud, 1)));
    });
  } catch (error) {
    octree?.dispose();
    throw error;
  }
}

export async function buildOctree(
  cpu: Cpu,
  points: Points,
  options?: CallOptions<never>,
): Promise<calls.Octree> {
  return build(cpu, checkCloud(points), checkOptions("buildOctree", options, []));
}

export async function loadOctree(
  cpu: Cpu,
  bytes: Uint8Array | ArrayBuffer,
  options?: CallOptions<never>,
): Promise<calls.Octree> {
  return build(cpu, decodeOctreeBytes(bytes), checkOptions("loadOctree", options, []));
}

export async function cluster(
  cpu: Cpu,
  points: Points | calls.Octree,
  options: calls.ClusterOptions,
): Promise<calls.Clusters> {
  const source = CpuOctree.sourceOf(points);
  const { radius, minPoints, minSize, maxSize } = plans.planCluster(options);
  const labels = resultArray(
    "uint32",
    source.size,
    options.out,
    (out) => out.labels,
    inputsOf(source),
  );
  return withTrees(cpu, [source], options, async (job, tree) => {
    const hasBorders = minPoints > 1;
    if (hasBorders)
      await countByPosition(job, tree, { radius, excludeSelf: false }, 0.4, minPoints);
    job.set({
      radius,
      parents: job.allocate(4 * tree.finite),
      keys: job.allocate(4 * tree.finite),
    });
    await job.run({ kernel: "markCores", tasks: cutTasks(job, tree.finite).length - 1 });
    await job.run({ kernel: "prepareCliques", tasks: 1, scratchBytes: scratchBytesFor(0) });
    await searchRows(job, tree, { action: Action.Link, share: 0.8 });
    job.kernels.keyClusters();
    if (hasBorders) await searchRows(job, tree, { action: Action.Claim, share: 0.8 });
    const [numbered, numbers] = [job.allocate(4 * tree.size), job.allocate(4 * tree.size)];
    const sizes = [minSize, maxSize].map((size) => Math.min(size, ALL));
    const count = job.kernels.numberClusters(numbered, numbers, ...sizes);
    job.read(numbered, labels);
    return { labels, count };
  });
}

export async function normals(
  cpu: Cpu,
  points: Points | calls.Octree,
  options: calls.NormalsOptions,
): Promise<calls.Normals> {
  const source = CpuOctree.sourceOf(points);
  const plan = plans.planNormals(source, options);
  const [{ size }, { out }, inputs] = [source, options, inputsOf(source)];
  const normals = resultArray("float32", 3 * size, out, (old) => old.normals, inputs);
  const curvature = resultArray("float32", size, out, (old) => old.curvature, inputs);
  await withTrees(cpu, [source], options, async (job, tree) => {
    if ("radius" in plan) job.set({ radius: plan.radius });
    if (plan.viewpoint) {
      const viewpoint = job.allocate(24);
      job.write(viewpoint, Float64Array.from(plan.viewpoint));
      job.set({ viewpoint });
    }
    await searchRows(job, tree, {
      action: Action.Normal,
      k: "k" in plan ? plan.k : undefined,
      share: 1,
      rowBytes: 16,
      take(slot, indices) {
        const rows = job.heap.view("float32", slot, 4 * indices.length);
        indices.forEach((index, row) => {
          for (let axis = 0; axis < 3; axis++) normals[3 * index + axis] = rows[4 * row + axis];
          curvature[index] = rows[4 * row + 3];
        });
      },
    });
    forEachSkipped(job, tree, (index) => {
      normals.fill(NaN, 3 * index, 3 * index + 3);
      curvature[index] = NaN;
    });
  });
  return { normals, curvature };
}

/** Hands over each finite query's mean distance to its k nearest points, in order of position. */
function forEachMeanDistance(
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

async function flagByCount(
  job: PointJob,
  tree: Tree,
  { radius, minNeighbors }: { radius: number; minNeighbors: number },
  flags: Uint8Array,
): Promise<void> {
  const counts = await countByPosition(job, tree, { radius, excludeSelf: true }, 1, minNeighbors);
  const indexAt = indexReader(job.heap, tree);
  job.heap.view("uint32", counts, tree.finite).forEach((count, position) => {
    flags[indexAt(position)] = +(count < minNeighbors);
  });
}

export async function outliers(
  cpu: Cpu,
  points: Points | calls.Octree,
  options: calls.OutliersOptions,
): Promise<Uint8Array> {
  const source = CpuOctree.sourceOf(points);
  const plan = plans.planOutliers(options);
  const flags = resultArray("uint8", source.size, options.out, (out) => out, inputsOf(source));
  await withTrees(cpu, [source], options, async (job, tree) => {
    await ("k" in plan ? flagByScore(job, tree, plan, flags) : flagByCount(job, tree, plan, flags));
    forEachSkipped(job, tree, (index) => (flags[index] = 1));
  });
  return flags;
}

export async function downsample(
  cpu: Cpu,
  points: Points,
  options: calls.DownsampleOptions,
): Promise<calls.Downsampled> {
  const cloud = checkCloud(points);
  const voxelSize = plans.planDownsample(options);
  const voxelOf = resultArray(
    "int32",
    cloud.size,
    options.out,
    (out) => out.voxelOf,
    inputsOf(cloud),
  );
  return cpu.run(kernels, false, options, async (job) => {
    const firstPoints = await assignVoxels(job, cloud, voxelSize, voxelOf);
    const positions = allocate(cloud.dtype, firstPoints.length * cloud.dimensions);
    centroidsOf(cloud, voxelOf, firstPoints, positions);
    return { positions, voxelOf };
  });
}

/** Fills `distances`, and returns the mean and the largest over the finite points. */
async function measureOneWay(
  job: PointJob,
  [from, to]: Tree[],
  distances: Float32Array,
  share: number,
): Promise<[number, number]> {
  distances.fill(Infinity);
  if (from.finite === 0) return [0, 0];
  if (to.finite === 0) return [Infinity, Infinity];
  let [sum, largest] = [0, 0];
  aimAt(job, to, from);
  await forEachMeanDistance(job, from, { k: 1, share }, (index, distance) => {
    distances[index] = distance;
    sum += distance;
    largest = Math.max(largest, distance);
  });
  return [sum / from.finite, largest];
}

export async function compareClouds(
  cpu: Cpu,
  first: Points | calls.Octree,
  second: Points | calls.Octree,
  options?: CallOptions<calls.CloudComparison>,
): Promise<calls.CloudComparison> {
  const [a, b] = [CpuOctree.sourceOf(first, "a"), CpuOctree.sourceOf(second, "b")];
  checkSameDimensions(a, { ...b, stride: b.dimensions });
  const { out } = checkOptions("compareClouds", options, []);
  const aToB = resultArray("float32", a.size, out, (old) => old.aToB, inputsOf(a, b));
  const bToA = resultArray("float32", b.size, out, (old) => old.bToA, inputsOf(a, b));
  return withTrees(cpu, [a, b], options, async (job, aTree, bTree) => {
    const [aMean, aLargest] = await measureOneWay(job, [aTree, bTree], aToB, 0.5);
    const [bMean, bLargest] = await measureOneWay(job, [bTree, aTree], bToA, 1);
    return { aToB, bToA, chamfer: aMean + bMean, hausdorff: Math.max(aLargest, bLargest) };
  });
}
