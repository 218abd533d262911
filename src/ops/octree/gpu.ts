import type { Points } from "../../core/cloud.js";
import { type CallOptions, checkOptions } from "../../core/options.js";
import type { GpuCloud } from "../../gpu/handles.js";
import type { GpuCaller } from "../../gpu/runtime.js";
import { checkCloudInput } from "../../points/gpu/cloud.js";
import { DeviceOctree } from "../../points/gpu/octree.js";
import { buildTree } from "../../points/gpu/tree.js";
import { decodeOctreeBytes } from "../../points/octree-bytes.js";

export async function buildOctree(
  gpu: GpuCaller,
  points: Points | GpuCloud,
  options?: CallOptions<never>,
): Promise<DeviceOctree> {
  const input = checkCloudInput(gpu.context, points);
  return gpu.run(checkOptions("buildOctree", options, []), async (job) => {
    const tree = await buildTree(job, input, { kept: true });
    return job.handOver([tree.points, tree.nodes], new DeviceOctree(gpu.context, tree));
  });
}

export async function loadOctree(
  gpu: GpuCaller,
  bytes: Uint8Array | ArrayBuffer,
  options?: CallOptions<never>,
): Promise<DeviceOctree> {
  return buildOctree(gpu, decodeOctreeBytes(bytes), checkOptions("loadOctree", options, []));
}
