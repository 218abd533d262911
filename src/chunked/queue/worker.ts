// Serves a queue on one machine. Tasks run in processes, so this one is free to renew their locks.
import { stat } from "node:fs/promises";
import { isAbsolute, resolve } from "node:path";
import { invalid } from "../../core/errors.js";
import { checkKeys, checkWhole } from "../../core/options.js";
import { type SerializedError, serializeError } from "../../core/serialized-error.js";
import { truePath } from "../../node/confinement.js";
import { checkPath, refuseOn, toPath } from "../../node/file-source.js";
import { taskRoom, workersFor } from "../budget.js";
import { isRetryable } from "../failure.js";
import { ProcessPool } from "../local/pool.js";
import { checkMachine, MACHINE_OPTIONS, type MachineOptions } from "../options.js";
import { ATTEMPTS, type Task } from "../schedule.js";
import { RUN_NAME } from "../state.js";
import { parseAddress, withoutPassword } from "./address.js";
import { connect } from "./connection.js";
import { reasonOf } from "./failed-reason.js";
import { announceRoot, queueNameFor } from "./roots.js";

export interface WorkerOptions extends MachineOptions {
  /** `redis://` or `rediss://`. There is no default. */
  queue: string;
  /** The worker reads and writes only under this folder, whatever a job asks. */
  root: string | URL;
}

/**
 * An expired lock only causes a task to run twice. So locks are short, and a dead worker's tasks
 * are soon taken over.
 */
const RECOVERY = {
  lockDuration: 6000,
  stalledInterval: 1500,
  maxStalledCount: ATTEMPTS,
  runRetryDelay: 500,
};

/** The server may lose its keys at any time, so a worker announces its root at this interval. */
const ANNOUNCE_MILLISECONDS = 1000;

function checkTask(data: unknown): Task {
  const { folder, run, stage, index, bytes } = (data ?? {}) as Task;
  const isNamed = typeof run === "string" && RUN_NAME.test(run) && typeof stage === "string";
  if (!isAbsolute(checkPath(folder)) || !isNamed || !(typeof bytes === "number" && bytes >= 0)) {
    throw invalid("the job is no task of vicinal's: submit work through its queue option");
  }
  return { folder, run, stage, index: checkWhole("a job's index", index, 0), bytes };
}

/** Runs the tasks of a queue until `signal` is aborted, and then resolves. */
export async function runWorker(options: WorkerOptions): Promise<void> {
  const given = checkKeys("runWorker", options, ["queue", "root", ...MACHINE_OPTIONS]);
  const [machine, address] = [checkMachine(given), parseAddress(given.queue)];
  const { backend, signal, notify } = machine;
  if (given.root === undefined) throw invalid("a worker needs root, the folder that it may use");
  // Submitters know the root by the path that all machines share, so symbolic links are not
  // resolved in it.
  const sharedRoot = resolve(toPath(given.root));
  const root = truePath(sharedRoot);
  if (!(await stat(root).catch(refuseOn("read", root))).isDirectory()) {
    throw invalid(`the root ${root} is no folder: name the one that holds inputs and outputs`);
  }
  if (backend === "gpu") (await (await import("../../engine/gpu.js")).openGpu()).dispose();
  const { bullmq, client } = await connect(address);
  const pool = new ProcessPool({ backend, root });

  const running = new Set<Promise<unknown>>();
  let lastLarge: Promise<unknown> = Promise.resolve();
  /**
   * Runs a task. If it needs more than its share of memory, it runs again with the machine to
   * itself.
   */
  async function perform(data: unknown): Promise<SerializedError | undefined> {
    const task = checkTask(data);
    const concurrency = (worker.concurrency = workersFor(machine, task.bytes));
    const shared = lastLarge.then(() =>
      pool.perform({ task, room: taskRoom(machine, concurrency) }),
    );
    running.add(shared);
    const failure = await shared.finally(() => running.delete(shared));
    if (concurrency === 1 || failure?.code !== "too-large") return failure;
    const alone = Promise.allSettled([lastLarge, ...running])
      .then(() => pool.stop())
      .then(() => pool.perform({ task, room: taskRoom(machine, 1) }));
    lastLarge = alone.catch(() => {});
    return alone;
  }

  const worker = new bullmq.Worker(
    queueNameFor(sharedRoot),
    async (job): Promise<void> => {
      const failure = await perform(job.data).catch(serializeError);
      if (failure === undefined) return;
      const reason = reasonOf(failure);
      notify(`a task failed: ${reason}`);
      // If this is lost, the submitter still gets the code and the message from the reason.
      await job.updateProgress(failure).catch(() => {});
      throw new (isRetryable(failure) ? Error : bullmq.UnrecoverableError)(reason);
    },
    { connection: client, ...RECOVERY },
  );
  // A lost connection is reported below. The server repeats its errors, so each is reported only
  // once.
  const told = new Set<string>();
  const onError = ({ name, message }: Error): void => {
    if (name !== "ReplyError" || told.has(message)) return;
    told.add(message);
    notify(
      `the queue at ${address.shown} refuses this worker: ${withoutPassword(message, address)}`,
    );
  };
  worker.on("error", onError);
  const offerRoot = (): void => {
    if (client.status === "ready") announceRoot(client, sharedRoot).catch(onError);
  };
  let isServing = true;
  const announce = (): void => notify(`serving ${address.shown}, under ${root}`);
  client.on("ready", () => ((isServing = true), announce()));
  client.on("reconnecting", () => {
    if (isServing) notify(`the queue at ${address.shown} does not answer: waiting for it`);
    isServing = false;
  });
  await worker.waitUntilReady();
  offerRoot();
  const announcing = setInterval(offerRoot, ANNOUNCE_MILLISECONDS);
  announce();
  await new Promise((stop) => {
    signal?.addEventListener("abort", stop, { once: true });
    if (signal?.aborted) stop(undefined);
  });
  clearInterval(announcing);
  await worker.close(!isServing);
  await pool.stop();
  client.disconnect();
}
