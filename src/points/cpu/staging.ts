// Kernels cannot write to a result array, and scattering rows into it on the calling thread takes a
// fifth of a single-threaded search's time, however many threads search. So if memory allows, the
// workers write their rows in order to a staging copy, which is then read sequentially.
import { aligned } from "../../cpu/heap.js";
import type { PointJob } from "./tree.js";

/** A result is staged only while WebAssembly memory, trees included, stays within this. */
const STAGING_CEILING = 2 ** 31;

export interface Staging {
  /** The bytes from an index to its distance, or 0 without distances. */
  readonly distancesOffset: number;
  /** Copies the result out, and ends the staging. */
  read(): Promise<void>;
}

/**
 * Makes the kernels write to a copy of the result, if that is faster. Rows of any length need
 * `offsets`. Normals take the place of the indices, and curvature that of the distances.
 */
export function stageResult(
  job: PointJob,
  indices: Int32Array | Float32Array,
  distances: Float32Array | undefined,
  offsets?: Uint32Array,
): Staging | undefined {
  const distancesOffset = distances ? aligned(indices.byteLength) : 0;
  const bytes = indices.byteLength + distancesOffset;
  if (job.threads === 1 || job.heap.used + bytes > STAGING_CEILING) return undefined;
  const staged = job.allocate(bytes);
  job.set({ staged });
  if (offsets) {
    const stagedStarts = job.allocate(offsets.byteLength);
    job.write(stagedStarts, offsets);
    job.set({ stagedStarts });
  }
  async function read(): Promise<void> {
    await job.deliver(staged, indices);
    if (distances) await job.deliver(staged + distancesOffset, distances);
    job.set({ staged: 0 });
    job.free(staged);
  }
  return { distancesOffset, read };
}
