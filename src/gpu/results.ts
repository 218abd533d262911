// Where a call's results go: host arrays for host inputs, handles for handles.
import { bytesOf, type DType, type TypedArray } from "../core/dtype.js";
import { invalid, show } from "../core/errors.js";
import { type Grid, gridLike, type GridLayout, showShape } from "../core/grid.js";
import { checkHandle, createHandle, type GpuArray, type GpuGrid, isHandle } from "./handles.js";
import type { GpuJob } from "./job.js";
import { allocatePaged, downloadPaged, type Paged, pagesOf } from "./paged.js";

/**
 * The memory of a call's input. It decides where the results go, and they must not overwrite it.
 */
export type InputMemory = TypedArray | GPUBuffer;

export function isOnGpu(source: InputMemory): source is GPUBuffer {
  return !ArrayBuffer.isView(source);
}

export interface Result<T> {
  readonly array: Paged;
  deliver(): Promise<T>;
}

/**
 * Returns the part of `out` that a result reuses, or `null` if `out` is given but lacks that part.
 */
export function partOf(out: unknown, name: string): unknown {
  return out === undefined ? undefined : ((out as Record<string, unknown>)[name] ?? null);
}

function hostResult(
  job: GpuJob,
  source: TypedArray,
  dtype: DType,
  length: number,
  used: unknown,
): Result<TypedArray> {
  const data = job.context.host.resultArray(dtype, length, used, (array) => array, [source]);
  const array = allocatePaged(job, data.byteLength);
  return { array, deliver: () => downloadPaged(job, array, data).then(() => data) };
}

function handleResult<H extends GpuGrid | GpuArray>(
  job: GpuJob,
  source: GPUBuffer,
  length: number,
  facts: { dtype: DType; shape?: readonly number[]; spacing?: readonly number[]; length?: number },
  used: unknown,
): Result<H> {
  const bytes = length * bytesOf(facts.dtype);
  if (used === undefined) {
    const slice = job.allocate(bytes);
    const deliver = async (): Promise<H> => {
      await job.settle();
      const all = { ...facts, buffer: slice.buffer } as unknown as H;
      return job.handOver([slice], createHandle<H>(job.context, all));
    };
    return { array: pagesOf(job, slice.buffer, bytes), deliver };
  }
  const describe = ({ dtype, shape, length }: typeof facts): string =>
    `${shape ? showShape(shape) : length} ${dtype} values`;
  const isPlain = isHandle(used) && !("stride" in used) && !("offset" in used);
  if (!isPlain || describe(used) !== describe(facts) || used.buffer.size % 16 !== 0) {
    throw invalid(
      `out holds ${isPlain ? describe(used) : show(used)} where a handle on ${describe(facts)} ` +
        "belongs: pass an earlier result of the same call and size",
    );
  }
  checkHandle(job.context, used, "out");
  if (used.buffer === source) {
    throw invalid("out shares its memory with the input, which is never changed: pass another");
  }
  const deliver = async (): Promise<H> =>
    Object.assign(used as H, "shape" in facts && { spacing: facts.spacing });
  return { array: pagesOf(job, used.buffer, bytes), deliver };
}

export function flatResult(
  job: GpuJob,
  source: InputMemory,
  dtype: DType,
  length: number,
  used: unknown,
): Result<TypedArray | GpuArray> {
  return isOnGpu(source)
    ? handleResult<GpuArray>(job, source, length, { dtype, length }, used)
    : hostResult(job, source, dtype, length, used);
}

export function gridResult(
  job: GpuJob,
  source: InputMemory,
  like: Pick<GridLayout, "shape" | "spacing" | "cells">,
  dtype: DType,
  used: unknown,
): Result<Grid | GpuGrid> {
  if (isOnGpu(source)) {
    const facts = {
      dtype,
      shape: [...like.shape],
      ...(like.spacing && { spacing: [...like.spacing] }),
    };
    return handleResult<GpuGrid>(job, source, like.cells, facts, used);
  }
  const { array, deliver } = hostResult(
    job,
    source,
    dtype,
    like.cells,
    used && partOf(used, "data"),
  );
  return { array, deliver: async () => gridLike(like, await deliver()) };
}
