// A flat result that is written a part at a time, so that it need never fit a binding.
import { type DType, dtypeOf, type TypedArray } from "../core/dtype.js";
import { roundUp, type Slice, subslice } from "./buffers.js";
import { type GpuArray, isHandle } from "./handles.js";
import type { GpuJob } from "./job.js";
import { flatResult, isOnGpu, type InputMemory } from "./results.js";

/** Memory for a range of a result's elements, which `commit` copies to the result. */
export interface Window {
  readonly slice: Slice;
  commit(): Promise<void>;
}

/** A result whose elements have four bytes each. */
export class Output {
  readonly deliver: () => Promise<TypedArray | GpuArray>;
  private readonly target: TypedArray | GPUBuffer;

  constructor(
    private readonly job: GpuJob,
    source: InputMemory,
    dtype: Extract<DType, `${string}32`>,
    private readonly length: number,
    used: unknown,
  ) {
    if (isOnGpu(source)) {
      const { array, deliver } = flatResult(job, source, dtype, length, used);
      [this.target, this.deliver] = [array.pages[0].buffer, deliver];
    } else {
      const data = job.context.host.resultArray(dtype, length, used, (array) => array, [source]);
      [this.target, this.deliver] = [data, async () => data];
    }
  }

  open(first: number, count: number): Window {
    const { job, target } = this;
    if (isOnGpu(target) && count === this.length) {
      const slice = { buffer: target, offset: 0, size: roundUp(Math.max(4 * count, 1), 16) };
      return { slice, commit: async () => {} };
    }
    const slice = job.allocate(4 * count);
    return { slice, commit: () => this.write(first, count, slice) };
  }

  async write(first: number, count: number, from: Slice): Promise<void> {
    const { job, target } = this;
    if (!isOnGpu(target)) await job.download(from, target.subarray(first, first + count));
    else job.copy(subslice(from, 0, 4 * count), { buffer: target, offset: 4 * first, size: 0 });
  }
}

/**
 * Returns the named part of `out` if it has the right type and size. It is for results whose size
 * the caller cannot foresee.
 */
export function ifFits(out: unknown, part: string, dtype: DType, length: number): unknown {
  const used = (out as Record<string, TypedArray | GpuArray | undefined> | undefined)?.[part];
  const usedType = isHandle(used) ? used.dtype : dtypeOf(used as unknown);
  return usedType === dtype && used!.length === length ? used : undefined;
}
