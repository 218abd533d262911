import type { Mesh } from "../../core/mesh.js";
import { type CallOptions, checkOptions } from "../../core/options.js";
import type { GpuCaller } from "../../gpu/runtime.js";
import { buildTree, checkMeshInput, type GpuMesh } from "../../mesh/gpu/build.js";
import { DeviceMeshTree } from "../../mesh/gpu/tree.js";

export async function buildMeshTree(
  gpu: GpuCaller,
  mesh: Mesh | GpuMesh,
  options?: CallOptions<never>,
): Promise<DeviceMeshTree> {
  const input = checkMeshInput(gpu.context, mesh);
  checkOptions("buildMeshTree", options, []);
  return gpu.run(options, async (job) => {
    const tree = await buildTree(job, input);
    return job.handOver(Object.values(tree.slices), new DeviceMeshTree(gpu.context, tree));
  });
}
