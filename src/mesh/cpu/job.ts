// What the CPU's work on meshes shares.
import type { HostCloud } from "../../core/cloud.js";
import { type ArrayOf, type DType, dtypeOf, type TypedArray } from "../../core/dtype.js";
import type { CpuJob } from "../../cpu/job.js";
import { mapPages, resultFor } from "../../cpu/results.js";
import type { Kernel, Uniform } from "../kernels.generated.js";
import { TASK_ITEMS } from "../kernels/layout.js";

export type MeshJob = CpuJob<Kernel, Uniform>;

export const tasksFor = (items: number): number => Math.ceil(items / TASK_ITEMS);

export function storedPart(
  job: MeshJob,
  cloud: HostCloud,
  first: number,
  count: number,
): Promise<number> {
  const { positions, stride } = cloud;
  return job.store(positions.subarray(first * stride, (first + count) * stride));
}

/** Makes some of a cloud the points that the kernels read, and gives their address. */
export async function setPoints(
  job: MeshJob,
  cloud: HostCloud,
  first = 0,
  pointCount = cloud.size,
): Promise<number> {
  const points = await storedPart(job, cloud, first, pointCount);
  const pointsAreDoubles = cloud.dtype === "float64";
  job.set({ points, pointCount, pointStride: cloud.stride, pointsAreDoubles });
  return points;
}

/** Copies a result whose size the caller cannot foresee, into `used` if that has the right size. */
export async function delivered<D extends DType>(
  job: MeshJob,
  address: number,
  dtype: D,
  length: number,
  used: unknown,
): Promise<ArrayOf<D>> {
  const out = dtypeOf(used) === dtype && (used as TypedArray).length === length ? used : undefined;
  const array = resultFor(job, dtype, length, out, (same) => same);
  await mapPages(job, out, array);
  await job.deliver(address, array);
  return array;
}
