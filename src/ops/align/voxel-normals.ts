import type { HostCloud } from "../../core/cloud.js";
import { allocate } from "../../core/dtype.js";
import type { CpuCaller } from "../../cpu/runtime.js";
import { withTrees } from "../../points/cpu/with-trees.js";
import { fitPlanes } from "../normals/cpu.js";
import { NORMAL_NEIGHBORS } from "./scales.js";

/** The xyz of a normal for each voxel's centroid. In 2 dimensions it lies in the plane. */
export function voxelNormals(cpu: CpuCaller, centroids: HostCloud): Promise<Float32Array> {
  const [normals, curvature] = [3, 1].map((width) => allocate("float32", width * centroids.size));
  return withTrees(cpu, [centroids], undefined, async (job, tree) => {
    await fitPlanes(
      job,
      tree,
      { k: NORMAL_NEIGHBORS[centroids.dimensions], viewpoint: undefined },
      { normals, curvature },
    );
    return normals;
  });
}
