import type { Points } from "../../core/cloud.js";
import { bytesOf } from "../../core/dtype.js";
import type { AnyArray, GpuCloud } from "../../gpu/handles.js";
import { Output } from "../../gpu/output.js";
import { partOf } from "../../gpu/results.js";
import type { GpuCaller } from "../../gpu/runtime.js";
import { checkCloudInput, checkFits, cloudToDevice } from "../../points/gpu/cloud.js";
import { sampleOnGpu } from "../../points/unsorted/gpu.js";
import { counterOf, flagNear } from "../fit-plane/gpu.js";
import { SAMPLE_POINTS, searchPlane } from "../fit-plane/search.js";
import { type FitPlanesOptions, type FittedPlanes, planFitPlanes } from "./plan.js";
import { type PlaneTaker, takePlanes } from "./sequence.js";
import { renumberPlanes, takeInliers } from "./shaders.generated.js";

export async function fitPlanes(
  gpu: GpuCaller,
  points: Points | GpuCloud,
  options: FitPlanesOptions<unknown>,
): Promise<FittedPlanes<AnyArray>> {
  const input = checkCloudInput(gpu.context, points);
  const plan = planFitPlanes(input, options);
  return gpu.run(options, async (job) => {
    const { source, size, dtype } = input;
    checkFits(job.context, input, 4);
    const result = new Output(job, source, "uint32", size, partOf(options.out, "labels"));
    const { slice: labels, commit } = result.open(0, size);
    // The points that a plane takes become NaN, so a handle's are copied first.
    const given = await cloudToDevice(job, input, 0, size);
    const copy = given.copy ?? job.scratch(given.args.coordinates.size);
    if (!given.copy) job.copy(given.args.coordinates, copy);
    const left = { ...input, source: copy.buffer };
    const cloud = await cloudToDevice(job, left, 0, size);
    job.clear(labels);
    const taker: PlaneTaker = {
      find: () =>
        job.scoped(async () =>
          searchPlane(counterOf(job, cloud), await sampleOnGpu(job, left, SAMPLE_POINTS), plan),
        ),
      take: (plane, label) =>
        job.scoped(async () => {
          const { firstWord, strideWords } = cloud.args.cloud as Record<string, number>;
          const taking = { label, strideWords, highWord: firstWord + bytesOf(dtype) / 4 - 1 };
          const [flags, total] = [flagNear(job, cloud, plane, plan.distance), job.zeros(4)];
          job.forEach(takeInliers, size, {
            taking,
            flags,
            total,
            labels,
            coordinates: cloud.args.coordinates,
          });
          job.progress(label / (plan.count + 1));
          return (await job.readWords(total, 1))[0];
        }),
    };
    const { planes, numbers } = await takePlanes(taker, plan);
    job.forEach(renumberPlanes, size, { labels, numbers: await job.table(numbers) });
    await commit();
    return { planes, labels: await result.deliver() };
  });
}
