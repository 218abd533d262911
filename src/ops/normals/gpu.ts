import { allocate } from "../../core/dtype.js";
import type { Slice } from "../../gpu/buffers.js";
import type { AnyArray } from "../../gpu/handles.js";
import type { GpuJob } from "../../gpu/job.js";
import { Output } from "../../gpu/output.js";
import { partOf } from "../../gpu/results.js";
import type { GpuCaller } from "../../gpu/runtime.js";
import { type CloudInput, cloudOnHost } from "../../points/gpu/cloud.js";
import { doubleWords } from "../../points/gpu/frame.js";
import { searchOf } from "../../points/gpu/neighbors.js";
import { DeviceOctree, type Searchable } from "../../points/gpu/octree.js";
import { batchesOf, treeOf } from "../../points/gpu/queries.js";
import type { Records } from "../../points/gpu/records.js";
import { findNeighbors, forEachQuery } from "../../points/gpu/search.js";
import { forEachStretch } from "../../points/gpu/stretches.js";
import { buildTree, type Tree, treeArguments, unpackTree } from "../../points/gpu/tree.js";
import { orientAlongSurfaces } from "../../points/orient.js";
import { findPositions, fitNormals } from "../../points/shaders.generated.js";
import { type Normals, type NormalsOptions, type NormalsPlan, planNormals } from "./plan.js";

/** With a radius, the planes may be those around other points than the tree's own. */
export async function fitPlanes(
  job: GpuJob,
  tree: Tree,
  plan: NormalsPlan,
  results: Record<"normals" | "curvature", Slice>,
  queries: Records = tree,
): Promise<void> {
  const [x, y, z] = plan.viewpoint ?? [0, 0, 0];
  const farthest = Math.max(tree.bits.top, ...[x, y, z].map((at) => Math.log2(Math.abs(at))));
  const fitting = {
    viewpointXy: doubleWords(x, y),
    viewpointZ: doubleWords(z),
    viewExponent: Math.ceil(farthest) - 56,
    hasViewpoint: plan.viewpoint !== undefined,
    k: "k" in plan ? plan.k : 0,
    isPlanar: tree.dimensions === 2,
  };
  if ("radius" in plan) {
    const pass = { args: { ...results, fitting }, constants: { RADIUS: true } };
    return forEachQuery(job, fitNormals, { tree, queries, radius: plan.radius }, pass);
  }
  const positions = job.scratch(4 * tree.size);
  job.forEach(findPositions, tree.size, { ...treeArguments(tree), positions }, { FULL: tree.full });
  await forEachStretch(job, { tree, queries: tree, radius: Infinity }, plan, (search, rows) =>
    forEachQuery(job, fitNormals, search, {
      args: { ...results, ...rows, positions, fitting },
      k: plan.k,
    }),
  );
}

/** The normals go to the host and back. `points` gives the points that they belong to. */
export async function followSurfaces(
  job: GpuJob,
  size: number,
  points: () => CloudInput,
  results: Record<"normals" | "curvature", Slice>,
): Promise<void> {
  const normals = await job.download(results.normals, allocate("float32", 3 * size));
  const curvature = await job.download(results.curvature, allocate("float32", size));
  const hasTurned = await orientAlongSurfaces(normals, curvature, {
    cloud: () => cloudOnHost(job, points()),
    findNeighbors: ({ positions, ...layout }, k) =>
      job.scoped(async () => {
        const tree = await buildTree(job, { ...layout, source: positions });
        const indices = allocate("int32", k * tree.size);
        for (const rows of batchesOf(job, { ...layout, source: positions }, 4 * k)) {
          await job.scoped(async () => {
            const search = await searchOf(job, tree, { ...layout, source: positions }, rows, {
              radius: Infinity,
              excludeSelf: false,
            });
            const [found, distances] = [0, 1].map(() => job.scratch(4 * k * rows.count));
            await findNeighbors(job, search, { k, indices: found, distances });
            await job.download(
              found,
              indices.subarray(k * rows.first, k * (rows.first + rows.count)),
            );
          });
        }
        return indices;
      }),
    pause: () => job.flush(),
  });
  if (hasTurned) await job.upload(normals, results.normals);
}

export async function normals(
  gpu: GpuCaller,
  points: Searchable,
  options: NormalsOptions<unknown>,
): Promise<Normals<AnyArray>> {
  const input = DeviceOctree.inputOf(gpu.context, points);
  const plan = planNormals(input, options);
  return gpu.run(options, async (job) => {
    const { source, size } = input;
    const vectors = new Output(job, source, "float32", 3 * size, partOf(options.out, "normals"));
    const curvature = new Output(job, source, "float32", size, partOf(options.out, "curvature"));
    const tree = await treeOf(job, input);
    const windows = [vectors.open(0, 3 * size), curvature.open(0, size)];
    const results = { normals: windows[0].slice, curvature: windows[1].slice };
    await fitPlanes(job, tree, plan, results);
    const cloudOf = (): CloudInput => ("nodes" in input ? unpackTree(job, input) : input);
    if (plan.followsSurface && size > 0) await followSurfaces(job, size, cloudOf, results);
    for (const window of windows) await window.commit();
    return { normals: await vectors.deliver(), curvature: await curvature.deliver() };
  });
}
