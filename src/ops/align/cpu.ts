import { checkCloud, type HostCloud, type Points } from "../../core/cloud.js";
import { bytesOf, type TypedArray } from "../../core/dtype.js";
import type { Host } from "../../core/places.js";
import { type CpuCaller, nestedIn } from "../../cpu/runtime.js";
import { CpuOctree } from "../../points/cpu/octree.js";
import { scratchBytesFor } from "../../points/cpu/search.js";
import { cloudOf, type PointJob } from "../../points/cpu/tree.js";
import { withTrees } from "../../points/cpu/with-trees.js";
import { MATCH_POINTS, MATCH_SUMS } from "../../points/kernels/layout.js";
import type { Octree } from "../../points/octree.js";
import { sampleOf } from "../../points/sample.js";
import { downsample } from "../downsample/cpu.js";
import { buildMeshTree } from "../mesh-tree/cpu.js";
import { iterate } from "./iterate.js";
import { alignOntoMesh, isMeshTarget } from "./onto-mesh.js";
import { type Alignment, type AlignOptions, type AlignTarget, planAlign } from "./plan.js";
import { GLOBAL_SAMPLE, sampleSizeFor, type Scales, scalesOf, spreadPoints } from "./scales.js";
import { everyFourth, type Matcher, type Matching } from "./sums.js";
import { voxelNormals } from "./voxel-normals.js";

function placed(job: PointJob, values: TypedArray): number {
  const address = job.allocate(values.byteLength);
  job.write(address, values);
  return address;
}

function matcherOf(job: PointJob, source: HostCloud, scales: Scales): Matcher {
  const { middle, radius, steering } = scales;
  /** Some of the source, and the address of each point's last match. */
  const withGuesses = (points: Float64Array): [HostCloud, number] => [
    checkCloud(points),
    placed(job, new Int32Array(points.length / 3).fill(-1)),
  ];
  const clouds: Partial<Record<Matching["points"], [HostCloud, number]>> = {
    all: [source, 0],
    steering: withGuesses(steering),
    few: withGuesses(everyFourth(steering)),
  };
  async function sum({
    points,
    pose,
    reach,
    softness,
    residuals,
  }: Matching): Promise<Float64Array> {
    const [{ positions, size, stride, dtype }, guesses] = (clouds[points] ??= withGuesses(
      spreadPoints(scales),
    ));
    const [tasks, numbers] = [Math.ceil(size / MATCH_POINTS), MATCH_POINTS * stride];
    const parts = new Float64Array(MATCH_SUMS * tasks);
    const matching = placed(
      job,
      Float64Array.of(...pose.flat(), ...middle, radius, reach, softness, residuals),
    );
    job.set({
      matching,
      guesses,
      sourceSize: size,
      stride,
      isFloat64: dtype === "float64",
    });
    await job.run({
      kernel: "matchPoints",
      tasks,
      share: points === "all" ? 0.9 : 0.03,
      slotBytes: 8 * MATCH_SUMS + numbers * bytesOf(dtype),
      scratchBytes: scratchBytesFor(0),
      fill: (task, slot) =>
        job.write(slot + 8 * MATCH_SUMS, positions.subarray(task * numbers, (task + 1) * numbers)),
      drain: (task, slot) =>
        job.read(slot, parts.subarray(task * MATCH_SUMS, (task + 1) * MATCH_SUMS)),
    });
    job.free(matching);
    return parts;
  }
  return async (...matchings) => {
    const all = [];
    for (const matching of matchings) all.push(await sum(matching));
    return all;
  };
}

export async function align(
  cpu: CpuCaller,
  sourcePoints: Points,
  onto: AlignTarget<Host>,
  options?: AlignOptions,
): Promise<Alignment> {
  if (isMeshTarget(onto)) {
    return alignOntoMesh(
      checkCloud(sourcePoints, "source"),
      onto,
      options,
      buildMeshTree.bind(undefined, cpu),
    );
  }
  const targetPoints = onto as Points | Octree;
  const [source, target] = [
    checkCloud(sourcePoints, "source"),
    CpuOctree.sourceOf(targetPoints, "target"),
  ];
  const plan = planAlign([source, target], options);
  return withTrees(cpu, [target], options, async (job) => {
    const fixed = "positions" in target ? target : cloudOf(job.heap, target);
    const samples = [source, fixed].map((cloud) => sampleOf(cloud, sampleSizeFor(cloud.size)));
    const scales = scalesOf(samples[0], samples[1]);
    const { voxelSize } = scales;
    const voxels = await downsample(
      nestedIn(job, 0.1),
      "positions" in target ? (targetPoints as Points) : fixed,
      { voxelSize },
    );
    const normals = await voxelNormals(nestedIn(job, 0.1), checkCloud(voxels));
    job.set({ voxels: placed(job, voxels.voxelOf), normals: placed(job, normals) });
    const starts = plan.global
      ? await (
          await import("./starts.js")
        ).findStarts(
          nestedIn(job, 0.4),
          [source, fixed].map((cloud) => sampleOf(cloud, GLOBAL_SAMPLE).points),
          plan,
        )
      : undefined;
    return iterate(matcherOf(job, source, scales), scales, plan, samples[0].finite, starts);
  });
}
