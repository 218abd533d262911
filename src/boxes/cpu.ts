// Sorts items and builds their tree of boxes, in any kernel module that exports those of `kernels/`.
import type { CpuJob } from "../cpu/job.js";
import { DIGIT_BITS, NODE_BYTES, TASK_LEAVES, TASK_PAIRS } from "./kernels/layout.js";

type SortJob = CpuJob<
  "countDigits" | "placeDigits" | "movePairs",
  "unsortedPairs" | "sortedPairs" | "pairCount" | "digitShift" | "digitPlaces"
>;

/**
 * Sorts (key, value) pairs by the low `bits` of their keys, on all threads. The sort is stable. It takes
 * ownership of `pairs`, and returns the sorted pairs.
 */
export async function sortPairs(
  job: SortJob,
  pairs: number,
  pairCount: number,
  bits = 32,
): Promise<number> {
  const tasks = Math.ceil(pairCount / TASK_PAIRS);
  const digitPlaces = job.allocate(4 * tasks * 2 ** DIGIT_BITS);
  let spare = job.allocate(8 * pairCount);
  for (let digitShift = 0; digitShift < bits; digitShift += DIGIT_BITS) {
    job.set({ unsortedPairs: pairs, sortedPairs: spare, pairCount, digitShift, digitPlaces });
    await job.run({ kernel: "countDigits", tasks });
    if (!job.kernels.placeDigits(tasks)) continue;
    await job.run({ kernel: "movePairs", tasks });
    [pairs, spare] = [spare, pairs];
  }
  job.free(digitPlaces, spare);
  return pairs;
}

/** Gives the address of the nodes. A task of the kernel `boundLeaves` sets the boxes of its leaves. */
export async function buildBoxTree<Kernel extends string>(
  job: CpuJob<Kernel | "boundSubtree" | "boundAbove", "leaves" | "nodes">,
  leaves: number,
  boundLeaves: Kernel,
): Promise<number> {
  const nodes = job.allocate(2 * NODE_BYTES * leaves);
  const tasks = Math.ceil(leaves / TASK_LEAVES);
  job.set({ nodes, leaves });
  await job.run({ kernel: boundLeaves, tasks });
  await job.run({ kernel: "boundSubtree", tasks });
  job.kernels.boundAbove(tasks, tasks);
  return nodes;
}
