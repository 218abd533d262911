// A codec pool of worker threads. Node's own thread pool cannot be used, because it has only four
// threads and runs no JavaScript.
import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import { deserializeError, serializeError } from "../../core/serialized-error.js";
import { INLINE_POOL } from "./inline.js";
import type { PoolTasks, CodecPool, AcquirePool } from "./pool.js";
import type { TaskReply, TaskRequest } from "./script.node.js";

/** A thread takes as long to start as to unpack this much. */
const BYTES_PER_THREAD = 2 ** 23;
const TASKS_PER_THREAD = 2;

interface PoolThread {
  worker: Worker;
  /** The callbacks of the unanswered requests, in the order in which the worker replies. */
  waiting: ((reply: TaskReply) => void)[];
  hasDecoders?: boolean;
}

function startThread(script: string): PoolThread {
  // The parent's flags may name loaders, or make the script an ES module.
  const worker = new Worker(script, { eval: true, execArgv: [], env: {} });
  const waiting: PoolThread["waiting"] = [];
  worker.on("message", (reply: TaskReply) => waiting.shift()!(reply));
  worker.on("error", (error) => {
    for (const settle of waiting.splice(0)) settle({ failure: serializeError(error) });
  });
  return { worker, waiting };
}

async function startThreads(count: number): Promise<PoolThread[]> {
  const { poolScript } = await import("./script.generated.js");
  const workers: PoolThread[] = [];
  try {
    while (workers.length < count) workers.push(startThread(poolScript));
  } catch {
    // Node's permissions forbid workers, so the calling thread runs all tasks.
  }
  return workers;
}

function leastBusy(workers: PoolThread[]): PoolThread {
  return workers.reduce((a, b) => (b.waiting.length < a.waiting.length ? b : a));
}

function ask({ worker, waiting }: PoolThread, request: TaskRequest): Promise<TaskReply> {
  worker.postMessage(request);
  return new Promise((settle) => waiting.push(settle));
}

/** The pool in use. The slices of a folder share it, as do files that are read at the same time. */
let current: { size: number; workers?: Promise<PoolThread[]>; users: number } | undefined;

export const acquirePool: AcquirePool = (bytes, threads = availableParallelism()) => {
  const size = Math.min(threads, Math.floor(bytes / BYTES_PER_THREAD));
  if (threads === 1 || (size < 2 && !current)) return INLINE_POOL;
  const own = (current ??= { size, users: 0 });
  own.users++;
  const work = async (name: keyof PoolTasks, input: never): Promise<unknown> => {
    const workers = await (own.workers ??= startThreads(own.size));
    if (workers.length === 0) return INLINE_POOL.run(name, input);
    const { result, failure } = await ask(leastBusy(workers), { name, input });
    if (!failure) return result;
    throw deserializeError(failure);
  };
  const decode = async (name: string, input: unknown): Promise<unknown> => {
    const workers = await (own.workers ??= startThreads(own.size));
    if (workers.length === 0) return undefined;
    const { decodersScript } = await import("./decoders.generated.js");
    const thread = leastBusy(workers);
    const decoders = thread.hasDecoders ? undefined : decodersScript;
    thread.hasDecoders = true;
    return (await ask(thread, { name, input, decoders })).result;
  };
  return {
    concurrency: TASKS_PER_THREAD * own.size,
    run: work as CodecPool["run"],
    decode: decode as CodecPool["decode"],
    release() {
      if (--own.users > 0) return;
      current = undefined;
      void own.workers?.then((workers) => workers.map(({ worker }) => worker.terminate()));
    },
  };
};
