import { checkCloud, type HostCloud, type Points } from "../../core/cloud.js";
import { bytesOf, type TypedArray } from "../../core/dtype.js";
import { type CpuCaller, nestedIn } from "../../cpu/runtime.js";
import { scratchBytesFor } from "../../points/cpu/search.js";
import type { PointJob } from "../../points/cpu/tree.js";
import { withTrees } from "../../points/cpu/with-trees.js";
import { MATCH_POINTS, MATCH_SUMS } from "../../points/kernels/layout.js";
import { sampleOf } from "../../points/sample.js";
import { downsample } from "../downsample/cpu.js";
import { normals } from "../normals/cpu.js";
import { iterate } from "./iterate.js";
import { type Alignment, type AlignOptions, planAlign } from "./plan.js";
import { NORMAL_NEIGHBORS, sampleSizeFor, type Scales, scalesOf, spreadPoints } from "./scales.js";
import { everyFourth, type Matcher, type Matching } from "./sums.js";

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
  targetPoints: Points,
  options?: AlignOptions,
): Promise<Alignment> {
  const [source, target] = [checkCloud(sourcePoints, "source"), checkCloud(targetPoints, "target")];
  const plan = planAlign([source, target], options);
  const samples = [source, target].map((cloud) => sampleOf(cloud, sampleSizeFor(cloud.size)));
  const scales = scalesOf(samples[0], samples[1]);
  return withTrees(cpu, [target], options, async (job) => {
    const { voxelSize } = scales;
    const { positions, voxelOf } = await downsample(nestedIn(job, 0.1), targetPoints, {
      voxelSize,
    });
    const fitted = await normals(nestedIn(job, 0.1), positions, { k: NORMAL_NEIGHBORS });
    job.set({ voxels: placed(job, voxelOf), normals: placed(job, fitted.normals) });
    return iterate(matcherOf(job, source, scales), scales, plan, samples[0].finite);
  });
}
