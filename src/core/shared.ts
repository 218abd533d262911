// Arrays that several threads can read and write at once.
import { allocate, ARRAY_TYPES, type ArrayOf, bytesOf, type DType, tooLargeFor } from "./dtype.js";
import { gcWeightFor } from "./gc-weight.js";

const gcWeights = new WeakMap<SharedArrayBuffer, ArrayBuffer>();

export function isShared({ buffer }: ArrayBufferView): boolean {
  return typeof SharedArrayBuffer === "function" && buffer instanceof SharedArrayBuffer;
}

/** A plain array where there is no shared memory, as in a page that is not isolated. */
export function allocateShared<D extends DType>(dtype: D, length: number): ArrayOf<D> {
  if (typeof SharedArrayBuffer !== "function") return allocate(dtype, length);
  try {
    const buffer = new SharedArrayBuffer(length * bytesOf(dtype));
    gcWeights.set(buffer, gcWeightFor(buffer));
    return new ARRAY_TYPES[dtype](buffer as never);
  } catch {
    throw tooLargeFor(dtype, length);
  }
}
