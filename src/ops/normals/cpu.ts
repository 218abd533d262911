import type { Points } from "../../core/cloud.js";
import { allocate } from "../../core/dtype.js";
import { resultFor } from "../../cpu/results.js";
import { type CpuCaller, nestedIn } from "../../cpu/runtime.js";
import { CpuOctree } from "../../points/cpu/octree.js";
import { findNearest, forEachSkipped, searchRows } from "../../points/cpu/search.js";
import { stageResult } from "../../points/cpu/staging.js";
import { cloudOf, type PointJob, type Tree } from "../../points/cpu/tree.js";
import { inputsOf, withTrees } from "../../points/cpu/with-trees.js";
import { Action } from "../../points/kernels/action.js";
import type { Octree } from "../../points/octree.js";
import { orientAlongSurfaces } from "../../points/orient.js";
import { type Normals, type NormalsOptions, type NormalsPlan, planNormals } from "./plan.js";

/** `tree` has the queries. */
export async function fitPlanes(
  job: PointJob,
  tree: Tree,
  plan: NormalsPlan,
  { normals, curvature }: Normals,
  share = 1,
): Promise<void> {
  if ("radius" in plan) job.set({ radius: plan.radius });
  if (plan.viewpoint) {
    const viewpoint = job.allocate(24);
    job.write(viewpoint, Float64Array.from(plan.viewpoint));
    job.set({ viewpoint });
  }
  const search = { action: Action.Normal, k: "k" in plan ? plan.k : undefined, share };
  const staging = stageResult(job, normals, curvature);
  if (staging) {
    await searchRows(job, tree, { ...search, distancesOffset: staging.distancesOffset });
    await staging.read();
  } else {
    await searchRows(job, tree, {
      ...search,
      rowBytes: 16,
      take(slot, indices) {
        const rows = job.heap.view("float32", slot, 4 * indices.length);
        for (let row = 0; row < indices.length; row++) {
          const index = indices[row];
          for (let axis = 0; axis < 3; axis++) normals[3 * index + axis] = rows[4 * row + axis];
          curvature[index] = rows[4 * row + 3];
        }
      },
    });
  }
  forEachSkipped(job, tree, (index) => {
    normals.fill(NaN, 3 * index, 3 * index + 3);
    curvature[index] = NaN;
  });
}

/** `tree` has the points that the normals belong to. */
export async function followSurfaces(
  job: PointJob,
  tree: Tree,
  { normals, curvature }: Normals,
): Promise<void> {
  await orientAlongSurfaces(normals, curvature, {
    cloud: async () => cloudOf(job.heap, tree),
    findNeighbors: (points, k) =>
      withTrees(nestedIn(job, 0.2), [points], undefined, async (inner, own) => {
        const [indices, distances] = [
          allocate("int32", k * own.size),
          allocate("float32", k * own.size),
        ];
        await findNearest(
          inner,
          own,
          { k, maxDistance: Infinity, epsilon: 0, excludeSelf: false },
          { indices, distances },
        );
        return indices;
      }),
    pause: () => job.yieldToEventLoop(),
  });
}

export async function normals(
  cpu: CpuCaller,
  points: Points | Octree,
  options: NormalsOptions,
): Promise<Normals> {
  const source = CpuOctree.sourceOf(points);
  const plan = planNormals(source, options);
  const [{ size }, { out }, inputs] = [source, options, inputsOf(source)];
  const normals = resultFor(cpu, "float32", 3 * size, out, (old) => old.normals, inputs);
  const curvature = resultFor(cpu, "float32", size, out, (old) => old.curvature, inputs);
  await withTrees(cpu, [source], options, async (job, tree) => {
    await fitPlanes(job, tree, plan, { normals, curvature }, plan.followsSurface ? 0.7 : 1);
    if (plan.followsSurface) await followSurfaces(job, tree, { normals, curvature });
  });
  return { normals, curvature };
}
