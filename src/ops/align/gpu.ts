import type { Points } from "../../core/cloud.js";
import { ARRAY_TYPES } from "../../core/dtype.js";
import type { Slice } from "../../gpu/buffers.js";
import type { Arguments } from "../../gpu/encoder.js";
import type { GpuArray, GpuCloud } from "../../gpu/handles.js";
import type { GpuJob } from "../../gpu/job.js";
import type { GpuCaller } from "../../gpu/runtime.js";
import {
  checkCloudInput,
  checkFits,
  type CloudInput,
  cloudOnHost,
  cloudToDevice,
  type DeviceCloud,
  keptOnDevice,
} from "../../points/gpu/cloud.js";
import { doubleWords } from "../../points/gpu/frame.js";
import { DeviceOctree } from "../../points/gpu/octree.js";
import { cutRows } from "../../points/gpu/queries.js";
import { buildTree, type Tree, treeArguments, unpackTree } from "../../points/gpu/tree.js";
import { MATCH_SUMS } from "../../points/kernels/layout.js";
import { sampleOnGpu } from "../../points/unsorted/gpu.js";
import { downsampleCloud } from "../downsample/gpu.js";
import { buildMeshTree } from "../mesh-tree/gpu.js";
import { fitPlanes } from "../normals/gpu.js";
import type { Starts } from "./choice.js";
import { iterate } from "./iterate.js";
import { alignOntoMesh, isMeshTarget } from "./onto-mesh.js";
import { type Alignment, type AlignOptions, type AlignPlan, planAlign } from "./plan.js";
import {
  GLOBAL_SAMPLE,
  NORMAL_NEIGHBORS,
  sampleSizeFor,
  type Scales,
  scalesOf,
  spreadPoints,
} from "./scales.js";
import { matchPoints } from "./shaders.generated.js";
import { everyFourth, type Matcher, type Matching } from "./sums.js";

const LANES = 64;
/** Points per submission: well under a second on a laptop. */
const POINTS_AT_ONCE = 2 ** 21;

const sumsFor = (points: number): number => MATCH_SUMS * Math.ceil(points / LANES);

/** Each point's voxel, and each voxel's normal. */
async function voxelNormals(
  job: GpuJob,
  target: CloudInput,
  voxelSize: number,
): Promise<Record<string, Slice>> {
  const { positions, voxelOf } = await downsampleCloud(job, target, voxelSize, undefined);
  const [centroids, numbers] = [positions as GpuCloud, voxelOf as GpuArray];
  // Their memory goes back once the call has ended.
  for (const handle of [centroids, numbers]) handle.dispose();
  const [normals, curvature] = [12, 4].map((bytes) => job.scratch(bytes * centroids.size));
  await job.scoped(async () => {
    const tree = await buildTree(job, { ...centroids, source: centroids.buffer });
    await fitPlanes(
      job,
      tree,
      { k: NORMAL_NEIGHBORS[target.dimensions], viewpoint: undefined },
      { normals, curvature },
    );
  });
  return { normals, voxels: { buffer: numbers.buffer, offset: 0, size: 4 * target.size } };
}

async function matcherOf(
  job: GpuJob,
  source: CloudInput,
  tree: Tree,
  target: Arguments,
  scales: Scales,
): Promise<Matcher> {
  const { middle, radius, steering } = scales;
  // In the source's own type, which holds them exactly and needs no other variant of the pass.
  const upload = (points: Float64Array): Promise<DeviceCloud> => {
    const size = points.length / 3;
    const copy = new ARRAY_TYPES[source.dtype](points);
    return cloudToDevice(
      job,
      { ...source, source: copy, size, stride: 3, positionOffset: 0 },
      0,
      size,
    );
  };
  const clouds: Partial<Record<Matching["points"], DeviceCloud>> = {
    all: await cloudToDevice(job, source, 0, source.size),
    steering: await upload(steering),
    few: await upload(everyFourth(steering)),
  };
  const { origin, exponent } = tree.frame;
  const scale = 2 ** -exponent;
  function uniformsOf({
    pose,
    reach,
    softness,
    residuals,
  }: Matching): Record<string, number | number[]> {
    const place = pose.map((row, axis) => (row[3] - origin[axis]) * scale);
    const anchor = place.map(Math.fround);
    const [rowX, rowY, rowZ] = pose.map((row, axis) => [
      ...row.slice(0, 3),
      place[axis] - anchor[axis],
    ]);
    return {
      ...{ rowX, rowY, rowZ, anchor, softness, residuals, zero: 0 },
      middleXy: doubleWords(middle[0], middle[1]),
      middleZ: doubleWords(middle[2]),
      radius: radius * scale,
      reach: Math.min(reach * scale, 2 ** 62),
    };
  }
  return async (...matchings) => {
    if (matchings.some(({ points }) => points === "spread"))
      clouds.spread ??= await upload(spreadPoints(scales));
    return job.scoped(async () => {
      const ends = [0];
      for (const { points } of matchings) ends.push(ends.at(-1)! + sumsFor(clouds[points]!.size));
      const parts = job.scratch(4 * ends.at(-1)!);
      for (const [at, matching] of matchings.entries()) {
        const { size, args, constants } = clouds[matching.points]!;
        for (const { first, count } of cutRows(size, POINTS_AT_ONCE)) {
          if (first > 0) await job.flush();
          const part = { first, end: first + count, firstSums: ends[at] + sumsFor(first) };
          job.dispatch(
            matchPoints,
            Math.ceil(count / LANES),
            {
              ...treeArguments(tree),
              ...target,
              ...args,
              parts,
              matching: { ...uniformsOf(matching), ...part },
            },
            { ...constants, FULL: tree.full, LANES, MATCH_SUMS },
          );
        }
      }
      const sums = await job.download(parts, new Float32Array(ends.at(-1)!));
      return matchings.map((_, at) => sums.subarray(ends[at], ends[at + 1]));
    });
  };
}

async function startsOf(
  job: GpuJob,
  inputs: readonly CloudInput[],
  plan: AlignPlan,
): Promise<Starts> {
  const samples = [];
  for (const input of inputs) samples.push((await sampleOnGpu(job, input, GLOBAL_SAMPLE)).points);
  const { findStartsAlone } = await import("./starts.js");
  return findStartsAlone(samples, plan, job.optionsForPart(0.3));
}

export async function align(
  gpu: GpuCaller,
  sourcePoints: Points | GpuCloud,
  onto: unknown,
  options?: AlignOptions,
): Promise<Alignment> {
  const source = checkCloudInput(gpu.context, sourcePoints, "source");
  if (isMeshTarget(onto)) {
    const onHost = await gpu.run({ signal: options?.signal }, (job) => cloudOnHost(job, source));
    return alignOntoMesh(onHost, onto, options, buildMeshTree.bind(undefined, gpu));
  }
  const given = DeviceOctree.inputOf(gpu.context, onto, "target");
  const plan = planAlign([source, given], options);
  return gpu.run(options, async (job) => {
    const fixed = "nodes" in given ? unpackTree(job, given) : given;
    const samples = [];
    for (const input of [source, fixed]) {
      checkFits(job.context, input, 4);
      samples.push(await sampleOnGpu(job, input, sampleSizeFor(input.size)));
    }
    const scales = scalesOf(samples[0], samples[1]);
    const target = await keptOnDevice(job, fixed);
    const normals = await voxelNormals(job, target, scales.voxelSize);
    const tree = "nodes" in given ? given : await buildTree(job, target);
    const starts = plan.global ? await startsOf(job, [source, fixed], plan) : undefined;
    job.progress(0.5);
    return iterate(
      await matcherOf(job, source, tree, normals, scales),
      scales,
      plan,
      samples[0].finite,
      starts,
    );
  });
}
