import type { Points } from "../../core/cloud.js";
import type { Slice } from "../../gpu/buffers.js";
import type { AnyArray, GpuCloud } from "../../gpu/handles.js";
import type { GpuJob } from "../../gpu/job.js";
import { Output } from "../../gpu/output.js";
import { flatResult, partOf } from "../../gpu/results.js";
import type { GpuCaller } from "../../gpu/runtime.js";
import { checkCloudInput, checkFits, keptOnDevice } from "../../points/gpu/cloud.js";
import { recordsOf } from "../../points/gpu/queries.js";
import { recordBytes, type Records } from "../../points/gpu/records.js";
import { forEachQuery } from "../../points/gpu/search.js";
import { buildTree, type Tree } from "../../points/gpu/tree.js";
import { narrowFlags } from "../../points/unsorted/gpu.js";
import { fitPlanes, followSurfaces } from "../normals/gpu.js";
import {
  type Change,
  type ChangeOptions,
  type ChangePlan,
  CONFIDENCE,
  FEWEST_POINTS,
  planChange,
} from "./plan.js";
import { compareCylinders, measureCylinders } from "./shaders.generated.js";

function measure(
  job: GpuJob,
  tree: Tree,
  queries: Records,
  { radius, maxDepth }: ChangePlan,
  arrays: Record<"normals" | "moments", Slice>,
): Promise<void> {
  const cylinder = {
    scale: Math.min(Math.max(2 ** tree.frame.exponent / radius, 2 ** -100), 2 ** 100),
    depth: Math.min(maxDepth / radius, 2 ** 40),
  };
  const search = { tree, queries, radius, firstIndex: 0 };
  return forEachQuery(job, measureCylinders, search, { args: { ...arrays, cylinder } });
}

export async function change(
  gpu: GpuCaller,
  beforePoints: Points | GpuCloud,
  afterPoints: Points | GpuCloud,
  options: ChangeOptions<unknown, Points | GpuCloud>,
): Promise<Change<AnyArray, AnyArray>> {
  const { context } = gpu;
  const clouds = [
    checkCloudInput(context, beforePoints, "before"),
    checkCloudInput(context, afterPoints, "after"),
  ];
  if (options?.cores !== undefined) clouds.push(checkCloudInput(context, options.cores, "cores"));
  const plan = planChange(clouds, options);
  return gpu.run(options, async (job) => {
    const given = clouds[2] ?? clouds[0];
    const { source, size } = given;
    checkFits(context, given, recordBytes({ full: true }));
    const outputs = ["distance", "uncertainty"].map(
      (name) => new Output(job, source, "float32", size, partOf(options.out, name)),
    );
    const significant = flatResult(job, source, "uint8", size, partOf(options.out, "significant"));
    const [cores, rows] = [await keptOnDevice(job, given), { first: 0, count: size }];
    const [normals, before, after, flags] = [12, 12, 12, 4].map((bytes) =>
      job.scratch(bytes * size),
    );
    await job.scoped(async () => {
      const tree = await buildTree(job, clouds[2] ? clouds[0] : cores);
      const queries = await recordsOf(job, tree, clouds[2] ? cores : tree, rows);
      await fitPlanes(job, tree, plan.normals, { normals, curvature: flags }, queries);
      if (plan.normals.followsSurface && size > 0)
        await followSurfaces(job, size, () => given, { normals, curvature: flags });
      await measure(job, tree, queries, plan, { normals, moments: before });
    });
    job.progress(0.6);
    const tree = await buildTree(job, clouds[1]);
    await measure(job, tree, await recordsOf(job, tree, cores, rows), plan, {
      normals,
      moments: after,
    });

    const windows = outputs.map((output) => output.open(0, size));
    const [distances, uncertainties] = windows.map(({ slice }) => slice);
    const { radius, registrationError } = plan;
    const comparing = {
      radius,
      registrationError,
      confidence: CONFIDENCE,
      fewestPoints: FEWEST_POINTS,
    };
    job.forEach(compareCylinders, size, {
      before,
      after,
      distances,
      uncertainties,
      flags,
      comparing,
    });
    narrowFlags(job, flags, size, significant.array);
    for (const window of windows) await window.commit();
    return {
      distance: await outputs[0].deliver(),
      uncertainty: await outputs[1].deliver(),
      significant: await significant.deliver(),
    };
  });
}
