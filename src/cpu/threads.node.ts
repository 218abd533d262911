import { open } from "node:fs/promises";
import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import { inflateSync } from "node:zlib";
import type { Threads } from "./threads.js";

const RELAY =
  'require("node:worker_threads").parentPort.on("message", (data) => onmessage({ data }));' +
  "globalThis.copyBytes = (to, from) => Buffer.from(to.buffer, to.byteOffset, to.length).fill(from);";
const SHORT_COPY_BYTES = 2048;
const BYTES_PER_READ = 2 ** 23;

/**
 * Maps an array's pages by reading zeros into it. Workers cannot see a plain array, but Node's file
 * threads can.
 */
async function readZeros({ buffer, byteOffset, byteLength }: ArrayBufferView): Promise<void> {
  const zeros = await open("/dev/zero");
  const reads = [];
  for (let at = 0; at < byteLength; at += BYTES_PER_READ) {
    const length = Math.min(BYTES_PER_READ, byteLength - at);
    reads.push(zeros.read(new Uint8Array(buffer, byteOffset + at, length)));
  }
  await Promise.allSettled(reads);
  await zeros.close();
}

export const threads: Threads = {
  cores: availableParallelism,
  start(script) {
    // The parent's flags may name loaders, or make the script an ES module.
    const worker = new Worker(RELAY + script, { eval: true, execArgv: [], env: {} });
    // The calling thread does the tasks that no worker takes.
    worker.on("error", (error) => process.emitWarning(`a vicinal worker ended: ${error.message}`));
    worker.unref();
    return worker;
  },
  nextTurn: () => new Promise((resolve) => setImmediate(resolve)),
  pause: (words, index, value) => void Atomics.wait(words, index, value, 2),
  later(action, milliseconds) {
    const timer = setTimeout(action, milliseconds).unref();
    return () => clearTimeout(timer);
  },
  copy(target, source) {
    // `set` copies shared memory a word at a time, or a byte at a time if the two arrays are
    // aligned differently. `fill` with a pattern of the full length is a plain memcpy.
    if (source.length < SHORT_COPY_BYTES) target.set(source);
    else Buffer.from(target.buffer, target.byteOffset, target.length).fill(source);
  },
  // This is only an optimisation, so a failure is ignored.
  mapPages: (array) =>
    array.byteLength < 2 * BYTES_PER_READ || process.platform === "win32"
      ? undefined
      : readZeros(array).catch(() => {}),
  inflate: async (packed) => new Uint8Array(inflateSync(packed)),
};
