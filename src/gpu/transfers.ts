// The engine's calls that make handles, and that bring their data back.
import {
  checkCloud,
  checkCloudLayout,
  checkPositionOffset,
  type Cloud,
  type Points,
} from "../core/cloud.js";
import { ARRAY_TYPES, bytesOf, type DType, type TypedArray } from "../core/dtype.js";
import { invalid, show } from "../core/errors.js";
import { checkGrid, checkLayout, contiguousData, type Grid, gridLike } from "../core/grid.js";
import type { LabelType } from "../core/label-types.js";
import { type CallOptions, checkKeys, checkOptions, checkWhole } from "../core/options.js";
import { USAGE } from "./buffers.js";
import type { GpuContext } from "./context.js";
import { checkGridInput, toDevice } from "./grids.js";
import {
  checkHandle,
  createHandle,
  type GpuCloud,
  type GpuGrid,
  type GpuHandle,
  isHandle,
} from "./handles.js";
import { checkNarrowType, narrow } from "./narrowing.js";
import { downloadPaged, pagesOf, scratchPaged, uploadPaged } from "./paged.js";
import { gridResult } from "./results.js";
import type { GpuCaller } from "./runtime.js";

export interface WrapOptions extends Omit<Grid, "data"> {
  dtype: DType;
}

export interface WrapPointsOptions extends Pick<Cloud, "stride" | "positionOffset" | "dimensions"> {
  /** `float32` by default. */
  dtype?: GpuCloud["dtype"];
  /** The number of points; by default, as many as the buffer holds. */
  size?: number;
}

export interface DownloadOptions extends CallOptions<Grid> {
  /** Narrows a grid of uint32, such as labels, on the GPU. A value that does not fit is refused. */
  dtype?: LabelType;
}

/** A placeholder that sends a result to the GPU when there is no input buffer for it to avoid. */
const NO_BUFFER = {} as GPUBuffer;

export async function upload(
  gpu: GpuCaller,
  grid: Grid,
  options?: CallOptions<GpuGrid>,
): Promise<GpuGrid> {
  const host = checkGrid(grid);
  const { out } = checkOptions("upload", options, []);
  return gpu.run(options, async (job) => {
    const result = gridResult(job, NO_BUFFER, host, host.dtype, out);
    await uploadPaged(job, contiguousData(host), result.array);
    return (await result.deliver()) as GpuGrid;
  });
}

export async function uploadPoints(
  gpu: GpuCaller,
  points: Points,
  options?: CallOptions<never>,
): Promise<GpuCloud> {
  const { positions: fromFirstX, ...layout } = checkCloud(points);
  const { positions = fromFirstX, positionOffset } = points as Partial<Cloud>;
  checkOptions("uploadPoints", options, []);
  return gpu.run(options, async (job) => {
    const slice = await job.upload(positions, job.allocate(positions.byteLength));
    await job.settle();
    return job.handOver(
      [slice],
      createHandle<GpuCloud>(gpu.context, {
        ...layout,
        ...(positionOffset && { positionOffset }),
        buffer: slice.buffer,
      }),
    );
  });
}

export async function download(
  gpu: GpuCaller,
  handle: GpuHandle,
  options?: CallOptions & Pick<DownloadOptions, "dtype">,
): Promise<Grid | Cloud | TypedArray> {
  if (!isHandle(handle)) {
    throw invalid(`download takes a GpuGrid, a GpuArray or a GpuCloud, but got ${show(handle)}`);
  }
  checkHandle(gpu.context, handle, "the handle");
  const { out, dtype: wanted } = checkOptions(
    "download",
    options,
    "shape" in handle ? ["dtype"] : [],
  );
  const { host } = gpu.context;
  if ("shape" in handle) {
    const grid = checkGridInput(gpu.context, handle);
    const dtype = checkNarrowType(grid.dtype, wanted);
    const data = host.resultArray(dtype, grid.cells, out as Grid | undefined, (used) => used.data);
    return gpu.run(options, async (job) => {
      let { array } = await toDevice(job, grid);
      if (dtype !== grid.dtype) {
        const packed = scratchPaged(job, data.byteLength);
        array = await narrow(job, array, grid.cells, dtype as LabelType, packed);
      }
      await downloadPaged(job, array, data);
      return gridLike(grid, data);
    });
  }
  const isCloud = "size" in handle;
  const length = isCloud ? handle.size * handle.stride : handle.length;
  const data = host.resultArray(handle.dtype, length, out, (used) =>
    isCloud ? (used as Cloud).positions : used,
  );
  return gpu.run(options, async (job) => {
    await downloadPaged(job, pagesOf(job, handle.buffer, data.byteLength), data);
    if (!isCloud) return data;
    return {
      positions: data as Cloud["positions"],
      stride: handle.stride,
      ...(handle.positionOffset && { positionOffset: handle.positionOffset }),
      dimensions: handle.dimensions,
    };
  });
}

/** The number of elements in a caller's buffer. */
function checkBuffer(buffer: GPUBuffer, dtype: unknown, allowed: readonly string[]): number {
  if (typeof buffer?.mapAsync !== "function") {
    throw invalid(`only a GPUBuffer can be wrapped, but this is ${show(buffer)}`);
  }
  if (!(buffer.usage & USAGE.STORAGE) || buffer.size % 4 !== 0) {
    throw invalid(
      "a wrapped buffer needs the usage STORAGE and a size that is a multiple of 4: create it so",
    );
  }
  if (!allowed.includes(dtype as string)) {
    throw invalid(`dtype must be one of ${allowed.join(", ")}, but is ${show(dtype)}`);
  }
  return Math.floor(buffer.size / bytesOf(dtype as DType));
}

export function wrap(context: GpuContext, buffer: GPUBuffer, options: WrapOptions): GpuGrid {
  const known = ["shape", "dtype", "stride", "offset", "spacing"];
  const checked = checkKeys("wrap", options, known);
  const length = checkBuffer(buffer, checked.dtype, Object.keys(ARRAY_TYPES));
  checkLayout(options, options.dtype, length);
  return createHandle<GpuGrid>(
    context,
    { ...structuredClone(options), buffer },
    { borrowed: true },
  );
}

export function wrapPoints(
  context: GpuContext,
  buffer: GPUBuffer,
  options?: WrapPointsOptions,
): GpuCloud {
  const checked = checkKeys("wrapPoints", options, [
    "dtype",
    "size",
    "stride",
    "dimensions",
    "positionOffset",
  ]);
  const { dtype = "float32" } = checked;
  const length = checkBuffer(buffer, dtype, ["float32", "float64"]);
  const layout = checkCloudLayout(
    checked,
    dtype,
    checked.size === undefined ? length : 0,
    "the buffer",
  );
  const size = checkWhole(
    "size",
    checked.size ?? layout.size,
    0,
    Math.floor(length / layout.stride),
  );
  const positionOffset = checkPositionOffset(checked.positionOffset, layout);
  const facts = { ...layout, size, ...(positionOffset && { positionOffset }), buffer };
  return createHandle<GpuCloud>(context, facts, { borrowed: true });
}
