// Hands tasks to BullMQ, which brings the queue, the retries, and the recovery of a dead worker's jobs.
//
// The files are the record of what is finished, so the server may lose everything: tasks that are
// still open are offered again, and a job's id keeps it from being queued twice.
import type { Queue, QueueEvents } from "bullmq";
import { VicinalError } from "../../core/errors.js";
import type { SerializedError } from "../../core/serialized-error.js";
import { taskError } from "../failure.js";
import type { Machine } from "../options.js";
import { ATTEMPTS, type Runner, type Task } from "../schedule.js";
import type { Address } from "./address.js";
import { connect } from "./connection.js";
import { failureOf } from "./failed-reason.js";
import { queueNameFor, rootsAround } from "./roots.js";

/** The largest number of jobs on the server at a time, which is enough for thousands of workers. */
const WINDOW = 8192;
const WATCH_MILLISECONDS = 500;
/** After this long without a finished task, the open ones are offered again. */
const SILENCE_MILLISECONDS = 2000;

/**
 * The seconds without a server or a worker until the user is told, until a new run fails, and until
 * a run that has had a worker fails.
 */
const PATIENCE = { notice: 2, atStart: 6, later: 60 };

const JOB = {
  attempts: ATTEMPTS,
  backoff: { type: "fixed", delay: 250 },
  removeOnComplete: true,
  removeOnFail: true,
};

const idOf = ({ run, stage, index }: Task): string => `${run}-${stage}-${index}`;

/** The queue of one root that holds all of the run's files. */
interface RootQueue {
  readonly queue: Queue;
  readonly events: QueueEvents;
}

/** What the stage in progress does when a queue reports. */
interface Listener {
  completed(jobId: string): void;
  failed(jobId: string, failure: SerializedError): void;
  /** A queue has gained its first worker. */
  served(): void;
}

/**
 * If roots are nested, each of their queues gets every task, but starts at a different place in the
 * list. A task that one queue has finished is removed from the others.
 */
function rotated(tasks: readonly Task[], share: number): Task[] {
  const first = Math.floor(share * tasks.length);
  return [...tasks.slice(first), ...tasks.slice(0, first)];
}

export async function queueRunner(
  address: Address,
  { signal, notify }: Machine,
  inputs: readonly string[],
): Promise<Runner> {
  const { bullmq, client } = await connect(address);
  const queues = new Map<string, RootQueue>();
  /** The queues that have had a worker during this run. */
  const served = new Set<RootQueue>();
  let listener: Listener | undefined;
  let paths = inputs;
  // A lost connection is noticed by the watch below.
  const ignore = (): void => {};
  let [servedAt, answeredAt] = [performance.now(), performance.now()];
  let [wasServed, isTold] = [false, false];

  function queueOf(root: string): RootQueue {
    if (!queues.has(root)) {
      const [name, options] = [queueNameFor(root), { connection: client }];
      const queue = new bullmq.Queue(name, options).on("error", ignore);
      const reported = new Map<string, SerializedError>();
      const events = new bullmq.QueueEvents(name, options)
        .on("error", ignore)
        .on("completed", ({ jobId }) => listener?.completed(jobId))
        .on("progress", ({ jobId, data }) => reported.set(jobId, data as SerializedError))
        .on("failed", ({ jobId, failedReason }) =>
          listener?.failed(jobId, failureOf(failedReason, reported.get(jobId))),
        );
      queues.set(root, { queue, events });
    }
    return queues.get(root)!;
  }

  async function findWorkers(): Promise<void> {
    if (client.status !== "ready") return;
    const roots = await rootsAround(client, paths);
    answeredAt = performance.now();
    for (const root of listener ? roots : []) {
      const found = queueOf(root);
      // If the server will not list its clients, a worker is assumed to be there.
      const hasWorker = await found.queue.getWorkers().then(
        (workers) => workers.some(({ db }) => Number(db ?? address.db) === address.db),
        () => client.status === "ready",
      );
      if (!hasWorker) continue;
      [servedAt, wasServed, isTold] = [performance.now(), true, false];
      await found.events.waitUntilReady();
      if (served.has(found)) continue;
      served.add(found);
      listener?.served();
    }
  }

  function checkService(): void {
    const seconds = (performance.now() - servedAt) / 1000;
    const fault =
      client.status === "ready" && performance.now() - answeredAt < 1000 * PATIENCE.notice
        ? `no worker serves the queue at ${address.shown} with a root that holds ` +
          `${paths[0]} and the input: start one, of this release, with vicinal worker`
        : `the queue at ${address.shown} does not answer: start its server`;
    if (seconds > (wasServed ? PATIENCE.later : PATIENCE.atStart)) {
      throw new VicinalError("device-lost", `${fault}, and then run this again to resume`);
    }
    if (seconds > PATIENCE.notice && !isTold) notify(fault);
    isTold ||= seconds > PATIENCE.notice;
  }

  return {
    run(indices, taskAt, onDone) {
      if (indices.length === 0) return Promise.resolve();
      paths = [taskAt(indices[0]).folder, ...inputs];
      const open = new Map<string, Task>();
      let [next, heardAt] = [0, performance.now()];
      servedAt = answeredAt = heardAt;
      return new Promise<void>((resolve, reject) => {
        const end = (error?: unknown): void => {
          clearInterval(watch);
          listener = undefined;
          signal?.removeEventListener("abort", onAbort);
          if (error === undefined) resolve();
          else reject(error);
        };
        const guarded = (action: () => void): void => {
          try {
            action();
          } catch (error) {
            end(error);
          }
        };
        const refused = ({ name, message }: Error): void => {
          if (name !== "ReplyError" || /^(LOADING|BUSY|NOSCRIPT)/.test(message)) return;
          const fault = `the queue at ${address.shown} refuses jobs (${message})`;
          end(new VicinalError("device-lost", fault));
        };
        const offer = (tasks: Task[]): void => {
          for (const [at, { queue }] of [...served].entries()) {
            const jobs = rotated(tasks, at / served.size).map((data) => ({
              name: data.stage,
              data,
              opts: { ...JOB, jobId: idOf(data) },
            }));
            queue.addBulk(jobs).catch(refused);
          }
        };
        const refill = (): void => {
          if (open.size === 0 && next === indices.length) return end();
          if (open.size > WINDOW / 2 || next === indices.length) return;
          const tasks = indices.slice(next, next + WINDOW / 2).map((index) => taskAt(index));
          next += tasks.length;
          for (const task of tasks) open.set(idOf(task), task);
          offer(tasks);
        };
        listener = {
          completed(jobId) {
            if (!open.delete(jobId)) return;
            if (served.size > 1) for (const { queue } of served) queue.remove(jobId).catch(ignore);
            [heardAt, servedAt, wasServed] = [performance.now(), performance.now(), true];
            guarded(() => (onDone(), refill()));
          },
          failed(jobId, failure) {
            if (open.has(jobId)) end(taskError(open.get(jobId)!, failure));
          },
          served: () => offer([...open.values()]),
        };
        const onAbort = (): void => end(signal!.reason);
        const watch = setInterval(() => {
          guarded(checkService);
          findWorkers().catch(refused);
          if (client.status !== "ready" || performance.now() - heardAt < SILENCE_MILLISECONDS)
            return;
          heardAt = performance.now();
          offer([...open.values()]);
        }, WATCH_MILLISECONDS);
        signal?.addEventListener("abort", onAbort);
        refill();
        findWorkers().catch(refused);
      });
    },
    rest: async () => {},
    async close() {
      await Promise.allSettled(
        [...queues.values()].flatMap(({ queue, events }) => [events.close(), queue.close()]),
      );
      client.disconnect();
    },
  };
}
