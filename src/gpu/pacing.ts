// Splits long work into several submissions, because desktop drivers reset a GPU that spends two
// seconds on one. A search's time depends on the data, and one GPU may be a hundred times as slow
// as another, so the parts are sized by measuring.
import type { GpuJob } from "./job.js";

/**
 * The target time of a part. It leaves a margin for a part that is many times as slow as the one
 * before.
 */
const PART_MILLISECONDS = 100;
/**
 * A part is at most this many times as large as the last. A short part's time is mostly latency,
 * and says little about a long one.
 */
const MOST_GROWTH = 256;

/**
 * Calls `record` for parts of `total` units of work. The first part has `first` units, and each
 * later one is sized by the time of the one before. The last part is not awaited.
 */
export async function inPacedParts(
  job: GpuJob,
  total: number,
  first: number,
  record: (start: number, count: number) => void,
): Promise<void> {
  for (let [start, wanted] = [0, first]; start < total;) {
    const count = Math.min(Math.max(Math.floor(wanted), 1), total - start);
    record(start, count);
    if ((start += count) === total) return;
    // The flush waits for any shader that is still compiling, which must not count.
    await job.flush();
    const sent = performance.now();
    await job.settle();
    wanted = count * Math.min(PART_MILLISECONDS / (performance.now() - sent), MOST_GROWTH);
  }
}
