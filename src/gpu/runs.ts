// Downloads a large result as runs of equal words, which all threads then expand. Only the calling
// thread can copy from the GPU, and labels or masks have far fewer runs than pixels.
import { isShared } from "../core/shared.js";
import { roundUp, type Slice, subslice } from "./buffers.js";
import type { GpuJob } from "./job.js";
import { rankBits, SCAN_ITEMS } from "./scan.js";
import { listRuns, markRuns } from "./shaders.generated.js";

/** A smaller array is copied before the further passes and waits have ended. */
const LEAST_BYTES = 2 ** 24;
/** Fewer threads expand the runs no faster than one copies all words. */
const LEAST_THREADS = 4;
/** The mean length, in words, of runs that are still worth it. */
const SHORTEST_RUN = 2;
/** This bounds the host's memory for the runs. */
const SPAN_BYTES = 2 ** 28;

/** Returns false, and fills nothing, if the runs are too short to gain by. */
async function downloadRuns(job: GpuJob, words: Slice, target: Uint8Array): Promise<boolean> {
  const wordCount = Math.ceil(target.length / 4);
  const maskCount = Math.ceil(wordCount / 32);
  const groups = Math.ceil(maskCount / SCAN_ITEMS);
  const [masks, ranks] = [job.scratch(4 * maskCount), job.scratch(4 * maskCount)];
  const [groupRanks, total] = [job.scratch(4 * groups + 4), job.scratch(4)];
  job.forEach(markRuns, maskCount, { words, masks, source: { count: wordCount } });
  rankBits(job, masks, maskCount, { ranks, groupRanks }, total);
  job.copy(subslice(total, 0, 4), subslice(groupRanks, 4 * groups, 4));
  const found = await job.readWords(groupRanks, groups + 1);
  const count = found[groups];
  if (count > wordCount / SHORTEST_RUN) return false;
  const values = job.scratch(4 * count);
  job.forEach(listRuns, maskCount, { words, masks, ranks, groupRanks, values }, { SCAN_ITEMS });
  await job.flush();
  await job.context.host.fillers!.fromRuns(target, {
    ...{ count, maskCount, groupMasks: SCAN_ITEMS, ranks: found.subarray(0, groups) },
    async fetch(hostMasks, hostValues) {
      await job.download(masks, hostMasks);
      await job.download(values, hostValues);
      await job.context.host.whenFree(target);
    },
  });
  return true;
}

/** Like `job.download`, from memory that a pass can read. */
export async function downloadLarge(job: GpuJob, source: Slice, target: Uint8Array): Promise<void> {
  // Other threads cannot write to a plain array.
  const hasHelp = isShared(target) && (job.context.host.fillers?.threads ?? 0) >= LEAST_THREADS;
  for (let at = 0; at < target.length; at += SPAN_BYTES) {
    const part = target.subarray(at, at + SPAN_BYTES);
    const words = subslice(source, at, roundUp(part.length, 4));
    const mayGain = hasHelp && part.length >= LEAST_BYTES;
    const isDone = mayGain && (await job.scoped(() => downloadRuns(job, words, part)));
    if (!isDone) await job.download(words, part);
  }
}
