// A codec pool is a set of threads that compress, decompress, scan and convert the blocks of a file.
import { ARRAY_TYPES, dtypeOf, type TypedArray } from "../../core/dtype.js";
import { isShared } from "../../core/shared.js";
import type { Wrapping } from "../codecs/platform.js";
import type { Pace } from "../types.js";
import type { poolTasks } from "./tasks.js";
import type { decoders } from "./decoders.js";

export type PoolTasks = typeof poolTasks;
type Decoders = typeof decoders;

/** Decoding one byte of an image takes at least as long as inflating this many bytes. */
export const DECODING_EFFORT = 4;

export interface CodecPool {
  /** How many tasks the caller should keep in flight. */
  readonly concurrency: number;
  /**
   * Runs a task. Shared arrays are used in place, and any other array is copied with its whole
   * buffer.
   */
  run<Name extends keyof PoolTasks>(
    name: Name,
    input: Parameters<PoolTasks[Name]>[0],
  ): Promise<Awaited<ReturnType<PoolTasks[Name]>>>;
  /**
   * Only a pool with threads has this method. It resolves to undefined if decoding fails there, so
   * that the caller decodes the data itself, and reports any error as it does without threads.
   */
  decode?<Name extends keyof Decoders>(
    name: Name,
    input: Parameters<Decoders[Name]>[0],
  ): Promise<Awaited<ReturnType<Decoders[Name]>> | undefined>;
  release(): void;
}

/**
 * Returns a pool for that many bytes of work, which the caller must release. By default it may use
 * all cores.
 */
export type AcquirePool = (bytes: number, threads: number | undefined) => CodecPool;

/** Compresses the parts into one gzip or zlib stream. */
export type Compress = (
  parts: Iterable<Uint8Array>,
  wrapping: Wrapping,
  pace: Pace,
) => AsyncGenerator<Uint8Array>;

/**
 * Copies a view unless it is shared, so that sending it to a thread does not copy its whole buffer.
 */
export function sendable<T extends TypedArray>(part: T): T {
  // A Node `Buffer` has a `slice` that does not copy.
  return isShared(part) ? part : (new ARRAY_TYPES[dtypeOf(part)](part as never) as T);
}

/**
 * Yields the tasks' results in order, with up to `concurrency` in flight. No task is left running
 * when it ends.
 */
export async function* inOrder<T>(
  tasks: Iterable<() => Promise<T>>,
  concurrency: number,
): AsyncGenerator<T> {
  const running: Promise<T>[] = [];
  try {
    for (const task of tasks) {
      running.push(task());
      // A rejection is handled later, when the task's turn comes to be awaited.
      running.at(-1)!.catch(() => {});
      if (running.length >= concurrency) yield await running.shift()!;
    }
    while (running.length > 0) yield await running.shift()!;
  } finally {
    await Promise.allSettled(running);
  }
}

export async function doAll(
  tasks: Iterable<() => Promise<unknown>>,
  concurrency: number,
): Promise<void> {
  for await (const _ of inOrder(tasks, concurrency)) void _;
}
