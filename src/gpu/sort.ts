import type { Slice } from "./buffers.js";
import type { GpuJob } from "./job.js";
import { scan } from "./scan.js";
import { sortCount, sortScatter } from "./shaders.generated.js";

const DIGIT_BITS = 8;
/** Pairs per workgroup: enough that each digit's share of them fills a few memory sectors. */
const PAIRS_PER_GROUP = 4096;

/**
 * Sorts (key, value) pairs by the low `bits` of their keys, with a stable radix sort. It takes
 * ownership of `pairs`, and returns the sorted pairs.
 */
export function sortPairs(job: GpuJob, pairs: Slice, count: number, bits = 32): Slice {
  const groups = Math.ceil(count / PAIRS_PER_GROUP);
  const places = job.scratch(4 * groups * 2 ** DIGIT_BITS);
  let sorted = job.scratch(8 * count);
  for (let shift = 0; shift < bits; shift += DIGIT_BITS) {
    const args = { pairs, sorted, places, sorting: { count, groups, shift } };
    job.dispatch(sortCount, groups, args, { PAIRS_PER_GROUP });
    scan(job, places, groups * 2 ** DIGIT_BITS);
    job.dispatch(sortScatter, groups, args, { PAIRS_PER_GROUP });
    [pairs, sorted] = [sorted, pairs];
  }
  job.release(places, sorted);
  return pairs;
}
