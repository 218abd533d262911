import { poolTasks } from "./tasks.js";
import type { CodecPool } from "./pool.js";

/**
 * A pool that runs its tasks on the calling thread. It keeps a few in flight, so that their reads
 * overlap.
 */
export const INLINE_POOL: CodecPool = {
  concurrency: 4,
  run: (async (name: keyof typeof poolTasks, input: never) =>
    poolTasks[name](input)) as CodecPool["run"],
  release() {},
};
