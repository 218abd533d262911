// Allocates the host arrays that receive results. They may be plain or shared, and other threads
// map their pages.
import { threads } from "#threads";
import type { ArrayOf, DType, TypedArray } from "../core/dtype.js";
import { resultArray } from "../core/options.js";
import type { Fillers } from "../core/runs.js";
import { allocateShared } from "../core/shared.js";

/** The page faults of a smaller array take less time than waking the threads. */
const LEAST_FILLED_BYTES = 2 ** 24;

export class HostMemory {
  private readonly filling = new WeakMap<ArrayBufferLike, Promise<unknown> | undefined>();

  /** With `fillers`, new results are in shared memory. */
  constructor(readonly fillers?: Fillers) {}

  /**
   * Like `resultArray`. Only the calling thread can copy from the GPU, and with a new array it
   * would spend most of that time on page faults. So other threads take those first.
   */
  resultArray<D extends DType, Result>(
    dtype: D,
    length: number,
    out: Result | undefined,
    pick: (out: Result) => unknown,
    inputs?: readonly TypedArray[],
  ): ArrayOf<D> {
    if (!this.fillers || out !== undefined) {
      const array = resultArray(dtype, length, out, pick, inputs);
      if (out === undefined) this.filling.set(array.buffer, threads.mapPages(array));
      return array;
    }
    const array = allocateShared(dtype, length);
    if (array.byteLength >= LEAST_FILLED_BYTES) {
      // This is only an optimisation, so a failure is ignored.
      this.filling.set(
        array.buffer,
        this.fillers.withZeros(array).catch(() => {}),
      );
    }
    return array;
  }

  /** Settles when no other thread writes to the array any more. */
  whenFree({ buffer }: ArrayBufferView): Promise<unknown> | undefined {
    return this.filling.get(buffer);
  }
}
