// Checks clouds and uploads them to the GPU.
import { checkCloud, type CloudLayout, type HostCloud, type Points } from "../../core/cloud.js";
import { allocate, bytesOf } from "../../core/dtype.js";
import { showBytes, tooLarge } from "../../core/errors.js";
import { BINDING_ALIGNMENT, type Slice } from "../../gpu/buffers.js";
import type { GpuContext } from "../../gpu/context.js";
import type { Uniforms } from "../../gpu/encoder.js";
import { checkHandle, type GpuCloud, isHandle } from "../../gpu/handles.js";
import type { GpuJob } from "../../gpu/job.js";
import { isOnGpu, type InputMemory } from "../../gpu/results.js";

/** Checked points, on the host or on the GPU. */
export interface CloudInput extends CloudLayout {
  readonly source: InputMemory;
  /** Only a GPU buffer has an offset, since a host array starts at the first x. */
  readonly positionOffset?: number;
}

/** Points that `cloud.wgsl` can read. */
export interface DeviceCloud {
  readonly size: number;
  readonly args: { readonly coordinates: Slice; readonly cloud: Uniforms };
  readonly constants: { readonly DOUBLES: boolean };
  /** The uploaded copy, to release when it has been read. */
  readonly copy?: Slice;
}

export function checkCloudInput(
  context: GpuContext,
  points: Points | GpuCloud,
  name = "points",
  dimensions?: 2 | 3,
): CloudInput {
  if (isHandle(points)) {
    checkHandle(context, points, name, "GpuCloud");
    return { ...points, source: points.buffer };
  }
  const { positions, ...layout } = checkCloud(points, name, dimensions);
  return { ...layout, source: positions };
}

/**
 * Returns how many points fit one binding, both in their given layout and at `bytesEach` bytes
 * each.
 */
export function mostPoints(context: GpuContext, cloud: CloudLayout, bytesEach: number): number {
  const widest = Math.max(cloud.stride * bytesOf(cloud.dtype), bytesEach);
  return Math.floor((context.bindingBytes - BINDING_ALIGNMENT) / widest);
}

export function checkFits(context: GpuContext, cloud: CloudLayout, bytesEach: number): void {
  const most = mostPoints(context, cloud, bytesEach);
  if (cloud.size > most) {
    throw tooLarge(
      `${cloud.size} points are more than the ${most} of their kind that fit one binding of this ` +
        `device (${showBytes(context.bindingBytes)}): use the CPU, or vicinal/chunked`,
    );
  }
}

export async function cloudToDevice(
  job: GpuJob,
  { source, dtype, stride, dimensions, positionOffset = 0 }: CloudInput,
  firstIndex: number,
  size: number,
): Promise<DeviceCloud> {
  const pointBytes = stride * bytesOf(dtype);
  const placed = (coordinates: Slice, firstWord: number): DeviceCloud => ({
    size,
    args: {
      coordinates,
      cloud: { firstWord, strideWords: pointBytes / 4, dimensions, firstIndex },
    },
    constants: { DOUBLES: dtype === "float64" },
  });
  if (isOnGpu(source) && size > 0) {
    const lead = (firstIndex * pointBytes) % BINDING_ALIGNMENT;
    const offset = firstIndex * pointBytes - lead;
    const firstWord = (lead + positionOffset * bytesOf(dtype)) / 4;
    return placed({ buffer: source, offset, size: lead + size * pointBytes }, firstWord);
  }
  const copy = job.allocate(size * pointBytes);
  if (!isOnGpu(source)) {
    await job.upload(source.subarray(firstIndex * stride, (firstIndex + size) * stride), copy);
  }
  return { ...placed(copy, 0), copy };
}

/** The same points in the job's memory, for work that reads them several times. */
export async function keptOnDevice(job: GpuJob, input: CloudInput): Promise<CloudInput> {
  checkFits(job.context, input, 0);
  const { copy } = await cloudToDevice(job, input, 0, input.size);
  return copy ? { ...input, source: copy.buffer } : input;
}

/** The same points on the host, for the rare steps that run there. */
export async function cloudOnHost(job: GpuJob, input: CloudInput): Promise<HostCloud> {
  const { source, dtype, size, stride, dimensions, positionOffset = 0 } = input;
  const layout = { dtype, size, stride, dimensions };
  if (!isOnGpu(source)) return { ...layout, positions: source as HostCloud["positions"] };
  const all = allocate(dtype, size * stride);
  await job.download({ buffer: source, offset: 0, size: all.byteLength }, all);
  return { ...layout, positions: all.subarray(positionOffset) };
}
