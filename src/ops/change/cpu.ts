import { checkCloud, type Points } from "../../core/cloud.js";
import { allocate } from "../../core/dtype.js";
import { resultFor } from "../../cpu/results.js";
import type { CpuCaller } from "../../cpu/runtime.js";
import { cutTasks, scratchBytesFor, selectTree } from "../../points/cpu/search.js";
import { indexReader, type PointJob, type Tree } from "../../points/cpu/tree.js";
import { inputsOf, withTrees } from "../../points/cpu/with-trees.js";
import { fitPlanes, followSurfaces } from "../normals/cpu.js";
import {
  type Change,
  type ChangeOptions,
  type ChangePlan,
  CONFIDENCE,
  FEWEST_POINTS,
  planChange,
} from "./plan.js";

/** Gives `take` each finite core's position, its cylinder's mean, and the squared error of that. */
async function measureCylinders(
  job: PointJob,
  [tree, cores]: Tree[],
  { radius, maxDepth }: ChangePlan,
  share: number,
  take: (position: number, mean: number, squaredError: number) => void,
): Promise<void> {
  selectTree(job, tree, cores);
  job.set({ radius, depth: maxDepth });
  const cuts = cutTasks(job, cores.finite, 64);
  await job.run({
    kernel: "measureCylinders",
    tasks: cuts.length - 1,
    share,
    slotBytes: 24 * (cuts[1] ?? 0),
    scratchBytes: scratchBytesFor(0),
    drain(task, slot) {
      const rows = job.heap.view("float64", slot, 3 * (cuts[task + 1] - cuts[task]));
      for (let at = 0, position = cuts[task]; at < rows.length; at += 3, position++) {
        take(position, rows[at + 1], rows[at] < FEWEST_POINTS ? NaN : rows[at + 2] / rows[at]);
      }
    },
  });
}

export async function change(
  cpu: CpuCaller,
  beforePoints: Points,
  afterPoints: Points,
  options: ChangeOptions,
): Promise<Change> {
  const clouds = [checkCloud(beforePoints, "before"), checkCloud(afterPoints, "after")];
  if (options?.cores !== undefined) clouds.push(checkCloud(options.cores, "cores"));
  const plan = planChange(clouds, options);
  const [{ size }, { out }, inputs] = [clouds[2] ?? clouds[0], options, inputsOf(...clouds)];
  const distance = resultFor(cpu, "float32", size, out, (old) => old.distance, inputs);
  const uncertainty = resultFor(cpu, "float32", size, out, (old) => old.uncertainty, inputs);
  const significant = resultFor(cpu, "uint8", size, out, (old) => old.significant, inputs);
  return withTrees(cpu, clouds, options, async (job, before, after, cores = before) => {
    const fitted = { normals: allocate("float32", 3 * size), curvature: distance };
    selectTree(job, before, cores);
    await fitPlanes(job, cores, plan.normals, fitted, 0.3);
    if (plan.normals.followsSurface) await followSurfaces(job, cores, fitted);
    const normals = job.allocate(fitted.normals.byteLength);
    job.write(normals, fitted.normals);
    job.set({ normals });

    const earlier = allocate("float64", 2 * cores.finite);
    await measureCylinders(job, [before, cores], plan, 0.5, (position, mean, squaredError) => {
      earlier[2 * position] = mean;
      earlier[2 * position + 1] = squaredError;
    });
    for (const values of [distance, uncertainty]) values.fill(NaN);
    significant.fill(0);
    const indexAt = indexReader(job.heap, cores);
    const indices = allocate("int32", cores.finite).map((_, position) => indexAt(position));
    await measureCylinders(job, [after, cores], plan, 1, (position, mean, squaredError) => {
      const index = indices[position];
      const error = Math.sqrt(earlier[2 * position + 1] + squaredError) + plan.registrationError;
      distance[index] = mean - earlier[2 * position];
      uncertainty[index] = CONFIDENCE * error;
      significant[index] = Number(Math.abs(distance[index]) > uncertainty[index]);
    });
    return { distance, uncertainty, significant };
  });
}
