import { checkCloud, type HostCloud, type Points } from "../../core/cloud.js";
import { resultFor } from "../../cpu/results.js";
import type { CpuCaller } from "../../cpu/runtime.js";
import { sampleOf } from "../../points/sample.js";
import {
  forEachChunk,
  runUnsorted,
  setLattice,
  type UnsortedJob,
} from "../../points/unsorted/cpu.js";
import { CHUNK_POINTS, MOMENTS, TRIAL_WORDS } from "../../points/unsorted/kernels/layout.js";
import { type FitPlaneOptions, type FittedPlane, type Plane, planFitPlane } from "./plan.js";
import { findPlane, type PlaneCounter, SAMPLE_POINTS } from "./search.js";

function setPlane(job: UnsortedJob, { normal, offset }: Plane, distance: number): void {
  job.set({ normalX: normal[0], normalY: normal[1], normalZ: normal[2], offset, distance });
}

export function counterOf(job: UnsortedJob, cloud: HostCloud, share = 0.6): PlaneCounter {
  return {
    async scorer(steps) {
      const pairs = Math.ceil(steps.length / 6);
      const sample = job.allocate(48 * pairs);
      const numbers = job.heap.view("float64", sample, 6 * pairs).fill(NaN);
      for (let at = 0; at < steps.length; at++)
        numbers[at - (at % 6) + 2 * (at % 3) + Number(at % 6 > 2)] = steps[at];
      return async (trials) => {
        const scores = new Uint32Array(trials.length / TRIAL_WORDS);
        const [from, to] = [job.allocate(trials.byteLength), job.allocate(scores.byteLength)];
        job.write(from, trials);
        job.kernels.scoreTrials(from, scores.length, sample, pairs, to);
        job.read(to, scores);
        job.free(from, to);
        await job.yieldToEventLoop();
        return scores;
      };
    },
    async sum(plane, lattice, distance) {
      const parts = new BigUint64Array(MOMENTS * Math.ceil(cloud.size / CHUNK_POINTS));
      setPlane(job, plane, distance);
      setLattice(job, lattice);
      await forEachChunk(job, cloud, {
        kernel: "sumInliers",
        share,
        resultBytes: 8 * MOMENTS,
        take: (results, first) =>
          parts.set(job.heap.view("uint64", results, MOMENTS), (MOMENTS * first) / CHUNK_POINTS),
      });
      return parts;
    },
  };
}

/** Writes 1 for each point within `distance` of the plane. */
export function flagNear(
  job: UnsortedJob,
  cloud: HostCloud,
  plane: Plane,
  distance: number,
  inliers: Uint8Array,
  share: number,
): Promise<void> {
  setPlane(job, plane, distance);
  return forEachChunk(job, cloud, {
    kernel: "flagInliers",
    share,
    resultBytes: CHUNK_POINTS,
    take: (results, first, end) => job.read(results, inliers.subarray(first, end)),
  });
}

export async function fitPlane(
  cpu: CpuCaller,
  points: Points,
  options: FitPlaneOptions,
): Promise<FittedPlane> {
  const cloud = checkCloud(points);
  const plan = planFitPlane(cloud, options);
  const inputs = [cloud.positions];
  const inliers = resultFor(cpu, "uint8", cloud.size, options.out, (old) => old.inliers, inputs);
  return runUnsorted(cpu, cloud, options, async (job) => {
    const plane = await findPlane(counterOf(job, cloud), sampleOf(cloud, SAMPLE_POINTS), plan);
    await flagNear(job, cloud, plane, plan.distance, inliers, 1);
    return { ...plane, inliers };
  });
}
