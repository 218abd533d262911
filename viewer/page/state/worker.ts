import { type Remote, wrap } from "comlink";
import { sendRefusalsWhole } from "../../refusals.js";
import type { WorkerCalls } from "../../worker/main.js";
import { mishap } from "./work.js";

sendRefusalsWhole();

export function startWorker(): { calls: Remote<WorkerCalls>; until: Until; stop: () => void } {
  const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  const waiting = new Set<(nothing: undefined) => void>();
  let hasStopped = false;
  const stop = (): void => {
    hasStopped = true;
    worker.terminate();
    for (const resolve of waiting) resolve(undefined);
  };
  worker.onerror = () => {
    mishap.value = new Error("the page's worker stopped: reload the page");
    stop();
  };
  const until: Until = (call) =>
    new Promise((resolve, reject) => {
      if (hasStopped) return resolve(undefined);
      waiting.add(resolve);
      Promise.resolve(call())
        .then(resolve, reject)
        .finally(() => waiting.delete(resolve));
    });
  return { calls: wrap<WorkerCalls>(worker), until, stop };
}

/** A worker that is ended never answers, so its calls resolve to `undefined` then. */
type Until = <T>(call: () => T) => Promise<Awaited<T> | undefined>;
