import type { Points } from "../../core/cloud.js";
import type { Slice } from "../../gpu/buffers.js";
import type { AnyArray, GpuCloud } from "../../gpu/handles.js";
import type { GpuJob } from "../../gpu/job.js";
import { flatResult, partOf } from "../../gpu/results.js";
import type { GpuCaller } from "../../gpu/runtime.js";
import {
  checkCloudInput,
  checkFits,
  cloudToDevice,
  type DeviceCloud,
} from "../../points/gpu/cloud.js";
import { doubleWords } from "../../points/gpu/frame.js";
import {
  latticeUniforms,
  narrowFlags,
  reduceCloud,
  sampleOnGpu,
} from "../../points/unsorted/gpu.js";
import { MOMENTS, TRIAL_WORDS } from "../../points/unsorted/kernels/layout.js";
import { type FitPlaneOptions, type FittedPlane, type Plane, planFitPlane } from "./plan.js";
import { findPlane, type PlaneCounter, SAMPLE_POINTS } from "./search.js";
import { flagInliers, scoreTrials, sumInliers } from "./shaders.generated.js";

/** A word for each point: 1 within `distance` of the plane. */
export function flagNear(
  job: GpuJob,
  cloud: DeviceCloud,
  { normal, offset }: Plane,
  distance: number,
): Slice {
  const plane = {
    normalXy: doubleWords(normal[0], normal[1]),
    normalZ: doubleWords(normal[2]),
    offset: doubleWords(offset),
    distance: doubleWords(distance),
  };
  const flags = job.scratch(4 * cloud.size);
  job.forEach(flagInliers, cloud.size, { ...cloud.args, plane, flags }, cloud.constants);
  return flags;
}

export function counterOf(job: GpuJob, cloud: DeviceCloud): PlaneCounter {
  return {
    async scorer(steps) {
      const [sample, items] = [await job.table(steps), { count: steps.length / 3 }];
      return (trials) =>
        job.scoped(async () => {
          const count = trials.length / TRIAL_WORDS;
          const args = {
            sample,
            items,
            trials: await job.table(trials),
            scores: job.zeros(4 * count),
          };
          job.dispatch(scoreTrials, count, args);
          return job.readWords(args.scores, count);
        });
    },
    sum: (plane, lattice, distance) =>
      job.scoped(() =>
        reduceCloud(job, sumInliers, cloud, MOMENTS, {
          flags: flagNear(job, cloud, plane, distance),
          lattice: latticeUniforms(lattice),
        }),
      ),
  };
}

export async function fitPlane(
  gpu: GpuCaller,
  points: Points | GpuCloud,
  options: FitPlaneOptions<unknown>,
): Promise<FittedPlane<AnyArray>> {
  const input = checkCloudInput(gpu.context, points);
  const plan = planFitPlane(input, options);
  return gpu.run(options, async (job) => {
    const { source, size } = input;
    checkFits(job.context, input, 4);
    const inliers = flatResult(job, source, "uint8", size, partOf(options.out, "inliers"));
    const cloud = await cloudToDevice(job, input, 0, size);
    const sample = await sampleOnGpu(job, input, SAMPLE_POINTS);
    const plane = await findPlane(counterOf(job, cloud), sample, plan);
    narrowFlags(job, flagNear(job, cloud, plane, plan.distance), size, inliers.array);
    return { ...plane, inliers: await inliers.deliver() };
  });
}
