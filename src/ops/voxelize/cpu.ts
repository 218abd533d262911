import { checkCloud, type Points } from "../../core/cloud.js";
import type { TypedArray } from "../../core/dtype.js";
import { gridLike } from "../../core/grid.js";
import { checkMesh, hasIndices, type HostMesh, type Mesh } from "../../core/mesh.js";
import { resultFor } from "../../cpu/results.js";
import type { CpuCaller } from "../../cpu/runtime.js";
import { boxOfPoints, buildTree, findSides, type StoredTree } from "../../mesh/cpu/build.js";
import { type MeshJob, setPoints, tasksFor } from "../../mesh/cpu/job.js";
import { MANY_QUERIES } from "../../mesh/cpu/tree.js";
import { kernels } from "../../mesh/kernels.generated.js";
import { STACK_BYTES, TASK_QUERIES } from "../../mesh/kernels/layout.js";
import { checkSpatial } from "../../mesh/tree.js";
import { planVoxelize, type VoxelizeOptions, type Voxels, voxelsAround } from "./plan.js";

async function sampleMesh(
  job: MeshJob,
  tree: StoredTree,
  [depth, height, width]: number[],
  data: TypedArray,
): Promise<void> {
  const isSigned = data instanceof Float32Array;
  // The rows of a closed mesh's mask are much faster than the others.
  const rowsPerTask = Math.ceil(
    (tree.closed && !isSigned ? 64 * TASK_QUERIES : TASK_QUERIES) / width,
  );
  const each = rowsPerTask * width;
  job.set({ ...tree.uniforms, rowsPerTask, maxDistance: Infinity });
  const sides = tree.closed ? undefined : findSides(job.space.forJobs, job.heap, tree.size);
  try {
    await job.run({
      kernel: isSigned ? "measureRows" : "fillRows",
      tasks: Math.ceil((depth * height) / rowsPerTask),
      share: 1,
      slotBytes: each * data.BYTES_PER_ELEMENT,
      scratchBytes: STACK_BYTES + 4 * width,
      results: (task, slot) => [[slot, data.subarray(task * each, (task + 1) * each)]],
    });
  } finally {
    for (const address of sides ? [sides.turns, sides.rim] : []) job.heap.free(address);
  }
}

async function countPoints(job: MeshJob, points: number, data: TypedArray): Promise<void> {
  const voxelCounts = job.allocate(data.byteLength);
  job.heap.view("uint32", voxelCounts, data.length).fill(0);
  job.set({ voxelCounts });
  await job.run({ kernel: "countInVoxels", tasks: tasksFor(points), share: 0.8 });
  await job.deliver(voxelCounts, data);
}

export async function voxelize(
  cpu: CpuCaller,
  input: Mesh | Points,
  options: VoxelizeOptions,
): Promise<Voxels> {
  const plan = planVoxelize(hasIndices(input), options);
  const given = plan.isMesh ? checkMesh(input as Mesh) : checkSpatial(checkCloud(input), "points");
  return cpu.run(kernels, plan.isMesh || given.size >= 8 * MANY_QUERIES, options, async (job) => {
    const tree = plan.isMesh ? await buildTree(job, given as HostMesh) : undefined;
    if (!tree) await setPoints(job, given);
    const voxels = voxelsAround(tree?.box ?? (await boxOfPoints(job, given.size)), plan);
    const data = resultFor(cpu, plan.dtype, voxels.cells, options.out, (out) => out.data, [
      given.positions,
    ]);
    const [[depth, height, width], [firstVoxelX, firstVoxelY, firstVoxelZ]] = [
      voxels.shape,
      voxels.first,
    ];
    job.set({
      depth,
      height,
      width,
      firstVoxelX,
      firstVoxelY,
      firstVoxelZ,
      voxelSize: plan.voxelSize,
    });
    await (tree ? sampleMesh(job, tree, voxels.shape, data) : countPoints(job, given.size, data));
    return { ...gridLike(voxels, data), meta: voxels.meta };
  });
}
