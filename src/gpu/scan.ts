import type { Slice } from "./buffers.js";
import type { GpuJob } from "./job.js";
import { scanAdd, scanGroups } from "./shaders.generated.js";

/** Items per workgroup; `SCAN_ITEMS` in WGSL. */
export const SCAN_ITEMS = 4096;

/**
 * Replaces `count` words by the sums of those before them, and writes the total to the first word
 * of `total`. No workgroup waits for another, which WebGPU does not allow: each level is a dispatch.
 */
export function scan(job: GpuJob, values: Slice, count: number, total?: Slice): void {
  const groups = Math.max(Math.ceil(count / SCAN_ITEMS), 1);
  const sums = groups === 1 && total ? total : job.scratch(4 * groups);
  job.dispatch(scanGroups, groups, { values, sums, items: { count } });
  if (groups > 1) {
    scan(job, sums, groups, total);
    job.forEach(scanAdd, Math.ceil(count / 4), { values, sums });
  }
  if (sums !== total) job.release(sums);
}

/**
 * Counts the set bits before each of `count` masks, in two parts: `groupRanks` for each group of
 * `SCAN_ITEMS` masks, and `ranks` within the group. It writes their total as `scan` does.
 */
export function rankBits(
  job: GpuJob,
  masks: Slice,
  count: number,
  { ranks, groupRanks }: Record<"ranks" | "groupRanks", Slice>,
  total: Slice,
): void {
  const groups = Math.ceil(count / SCAN_ITEMS);
  const args = { masks, values: ranks, sums: groupRanks, items: { count } };
  job.dispatch(scanGroups, groups, args, { POPULATIONS: true });
  scan(job, groupRanks, groups, total);
}
