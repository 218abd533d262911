import { checkCloud, type Coordinates, type Points } from "../../core/cloud.js";
import { copyOnThreads } from "../../cpu/arrays.js";
import { allocateForLoop, forRanges, totalOf } from "../../cpu/loops.js";
import { resultFor } from "../../cpu/results.js";
import type { CpuCaller } from "../../cpu/runtime.js";
import { sampleOf } from "../../points/sample.js";
import { runUnsorted } from "../../points/unsorted/cpu.js";
import { counterOf, flagNear } from "../fit-plane/cpu.js";
import { SAMPLE_POINTS, searchPlane } from "../fit-plane/search.js";
import { type FitPlanesOptions, type FittedPlanes, planFitPlanes } from "./plan.js";
import { type PlaneTaker, takePlanes } from "./sequence.js";

function takeRange(
  first: number,
  end: number,
  inliers: Uint8Array,
  label: number,
  labels: Uint32Array,
  positions: Coordinates,
  stride: number,
): number[] {
  let count = 0;
  for (let point = first; point < end; point++) {
    if (!inliers[point]) continue;
    labels[point] = label;
    positions[point * stride] = NaN;
    count++;
  }
  return [count];
}

function renumberRange(
  first: number,
  end: number,
  labels: Uint32Array,
  numbers: Uint32Array,
): void {
  for (let point = first; point < end; point++) labels[point] = numbers[labels[point]];
}

export async function fitPlanes(
  cpu: CpuCaller,
  points: Points,
  options: FitPlanesOptions,
): Promise<FittedPlanes> {
  const given = checkCloud(points);
  const [plan, { size, stride }] = [planFitPlanes(given, options), given];
  const labels = resultFor(cpu, "uint32", size, options.out, (old) => old.labels, [
    given.positions,
  ]);
  return runUnsorted(cpu, given, options, async (job) => {
    const [left, inliers] = [
      { ...given, positions: copyOnThreads(given.positions) },
      allocateForLoop("uint8", size),
    ];
    const share = 0.5 / plan.count;
    labels.fill(0);
    const taker: PlaneTaker = {
      find: () => searchPlane(counterOf(job, left, share), sampleOf(left, SAMPLE_POINTS), plan),
      async take(plane, label) {
        await flagNear(job, left, plane, plan.distance, inliers, share);
        return totalOf(forRanges(size, takeRange, inliers, label, labels, left.positions, stride));
      },
    };
    const { planes, numbers } = await takePlanes(taker, plan);
    forRanges(size, renumberRange, labels, numbers);
    return { planes, labels };
  });
}
