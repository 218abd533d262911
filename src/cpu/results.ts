import { threads } from "#threads";
import type { ArrayOf, DType, TypedArray } from "../core/dtype.js";
import { resultArray } from "../core/options.js";
import { allocateShared } from "../core/shared.js";

/** Like `resultArray`, but a new array is in shared memory if the engine's results are. */
export function resultFor<D extends DType, Result>(
  { shared }: { readonly shared: boolean },
  dtype: D,
  length: number,
  out: Result | undefined,
  pick: (out: Result) => unknown,
  inputs?: readonly (TypedArray | undefined)[],
): ArrayOf<D> {
  if (shared && out === undefined) return allocateShared(dtype, length);
  return resultArray(dtype, length, out, pick, inputs);
}

/**
 * Takes the page faults of new arrays from `resultFor` on other threads. Nothing may write to the
 * arrays until the promise settles.
 */
export async function mapPages(
  job: { readonly shared: boolean; readonly threads: number },
  out: unknown,
  ...arrays: TypedArray[]
): Promise<void> {
  if (out !== undefined || job.shared || job.threads === 1) return;
  await Promise.all(arrays.map(async (array) => threads.mapPages(array)));
}
