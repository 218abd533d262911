// Results that lie in one buffer each, so that a renderer can draw them.
import { bytesOf, type DType, dtypeOf, type TypedArray } from "../../core/dtype.js";
import { invalid, showBytes, tooLarge } from "../../core/errors.js";
import { roundUp, type Slice } from "../../gpu/buffers.js";
import {
  checkHandle,
  createHandle,
  type GpuArray,
  type GpuCloud,
  isHandle,
} from "../../gpu/handles.js";
import type { GpuJob } from "../../gpu/job.js";
import { type InputMemory, isOnGpu } from "../../gpu/results.js";

export type AnyResult = TypedArray | GpuArray | GpuCloud;

export interface Column {
  readonly result: AnyResult;
  /** Memory for some items' values, and the function that brings them to the result. `first` is a multiple of 256. */
  open(first: number, count: number): [Slice, () => Promise<unknown>];
}

export interface ColumnShape {
  readonly dtype: DType;
  readonly items: number;
  /** The values of one item. */
  readonly each: number;
  /** As a handle, it is a cloud. */
  readonly isCloud?: boolean;
}

/** Throws unless the passes can see so much at once. */
export function checkBinding({ context }: GpuJob, bytes: number, what: string): void {
  if (bytes <= context.bindingBytes) return;
  throw tooLarge(
    `${what} do not fit one binding of this GPU (${showBytes(context.bindingBytes)}): use the CPU engine`,
  );
}

/** Whether an earlier result has this shape, and lies where the input does. */
export function suits(
  used: unknown,
  source: InputMemory,
  { dtype, items, each, isCloud }: ColumnShape,
): boolean {
  if (!isOnGpu(source))
    return dtypeOf(used) === dtype && (used as TypedArray).length === items * each;
  if (!isHandle(used) || used.dtype !== dtype || used.buffer === source) return false;
  if (used.buffer.size < roundUp(items * each * bytesOf(dtype), 16)) return false;
  const cloud = used as GpuCloud;
  return isCloud
    ? cloud.size === items && cloud.stride === each
    : (used as GpuArray).length === items * each;
}

function handleFor(
  job: GpuJob,
  source: GPUBuffer,
  shape: ColumnShape,
  used: unknown,
): GpuArray | GpuCloud {
  const { dtype, items, each, isCloud } = shape;
  if (used !== undefined) {
    if (!suits(used, source, shape)) {
      throw invalid(
        `out has no handle on ${items * each} ${dtype} values: pass an earlier result of the same call and size`,
      );
    }
    checkHandle(job.context, used as GpuArray, "out");
    return used as GpuArray;
  }
  const slice = job.allocate(items * each * bytesOf(dtype));
  const facts = isCloud ? { size: items, stride: each, dimensions: 3 } : { length: items * each };
  return job.handOver(
    [slice],
    createHandle<GpuArray>(job.context, { buffer: slice.buffer, dtype, ...facts } as never),
  );
}

/** A result where the input is. `used` is its part of `out`. */
export function columnOf(
  job: GpuJob,
  source: InputMemory,
  shape: ColumnShape,
  used: unknown,
): Column {
  const { dtype, items, each } = shape;
  const bytes = each * bytesOf(dtype);
  if (isOnGpu(source)) {
    const result = handleFor(job, source, shape, used);
    const open: Column["open"] = (first, count) => [
      {
        buffer: result.buffer,
        offset: first * bytes,
        size: roundUp(Math.max(count * bytes, 1), 16),
      },
      async () => {},
    ];
    return { result, open };
  }
  const result = job.context.host.resultArray(dtype, items * each, used, (same) => same, [source]);
  const open: Column["open"] = (first, count) => {
    const slice = job.allocate(count * bytes);
    return [
      slice,
      () => job.download(slice, result.subarray(first * each, (first + count) * each)),
    ];
  };
  return { result, open };
}
