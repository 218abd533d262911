// Builds an input on a thread of its own, so that several can be built at once.
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { isMainThread, parentPort, Worker, workerData } from "node:worker_threads";
import * as workloads from "./workloads.js";

/** `recipe` is a generator's name, then its arguments. With a `path`, the bytes go there too. */
export async function buildInput(recipe, path) {
  const worker = new Worker(new URL(import.meta.url), { workerData: { recipe, path } });
  const [input] = await once(worker, "message");
  return input;
}

if (!isMainThread) {
  const [name, ...parameters] = workerData.recipe;
  const generate =
    workloads[name] ??
    { ...(await import("./corpus.js")), ...(await import("./mirrored.js")) }[name];
  const input = await generate(...parameters);
  const array = input.data ?? input;
  if (workerData.path) writeFileSync(workerData.path, array);
  parentPort.postMessage(input, [array.buffer]);
}
