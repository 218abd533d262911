// Runs tasks on this machine: in worker processes or, where the work is small, in the caller's.
import { type SerializedError, serializeError } from "../../core/serialized-error.js";
import { taskRoom, workersFor } from "../budget.js";
import { isRetryable, taskError } from "../failure.js";
import type { Machine } from "../options.js";
import { TaskExecutor } from "../executor.js";
import { ATTEMPTS, yieldToEventLoop, type Schedule, type Runner, type Task } from "../schedule.js";
import { ProcessPool } from "./pool.js";

export function localRunner(machine: Machine, { taskBytes, isSmall }: Schedule): Runner {
  const { backend, signal } = machine;
  const runsInProcess = isSmall && machine.workers === undefined;
  const workers = runsInProcess ? 1 : workersFor(machine, taskBytes);
  const [pool, executor] = [new ProcessPool({ backend }), new TaskExecutor({ backend })];
  const stop = (): Promise<void> => pool.stop();
  const onAbort = (): void => void stop();
  signal?.addEventListener("abort", onAbort);

  async function attempt(task: Task, room: number): Promise<SerializedError | undefined> {
    if (!runsInProcess) return pool.perform({ task, room });
    await yieldToEventLoop();
    return executor.perform(task, room).then(() => undefined, serializeError);
  }

  return {
    async run(indices, taskAt, onDone) {
      let waiting = [...indices].reverse();
      let failure: Error | undefined;
      /**
       * Resolves to true if the task finished, or to false if it must be deferred because it needs
       * more memory.
       */
      const complete = async (task: Task, concurrency: number): Promise<boolean> => {
        for (let attempts = 1; ; attempts++) {
          signal?.throwIfAborted();
          const error = await attempt(task, taskRoom(machine, concurrency));
          signal?.throwIfAborted();
          if (error === undefined) return true;
          if (concurrency > 1 && error.code === "too-large") return false;
          if (failure || attempts === ATTEMPTS || !isRetryable(error)) throw taskError(task, error);
        }
      };
      // Tasks whose data needs more than their share run afterwards, fewer at a time.
      for (
        let concurrency = workers;
        waiting.length > 0;
        concurrency = Math.ceil(concurrency / 2)
      ) {
        const deferred: number[] = [];
        const work = async (): Promise<void> => {
          try {
            while (waiting.length > 0 && !failure) {
              const index = waiting.pop()!;
              if (await complete(taskAt(index), concurrency)) onDone();
              else deferred.push(index);
            }
          } catch (error) {
            failure ??= error as Error;
            await stop();
          }
        };
        await Promise.all(Array.from({ length: concurrency }, work));
        if (failure) throw failure;
        if (deferred.length > 0) await stop();
        waiting = deferred;
      }
    },
    rest: stop,
    async close() {
      signal?.removeEventListener("abort", onAbort);
      await Promise.all([stop(), executor.close()]);
    },
  };
}
