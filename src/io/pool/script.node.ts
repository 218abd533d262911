// The script of a codec pool's thread. The build turns it into a string.
import { parentPort } from "node:worker_threads";
import { type SerializedError, serializeError } from "../../core/serialized-error.js";
import { poolTasks } from "./tasks.js";

export interface TaskRequest {
  name: string;
  input: unknown;
  /** The script of `decoders.ts`, the first time that the thread needs it. */
  decoders?: string;
}

export interface TaskReply {
  result?: unknown;
  failure?: SerializedError;
}

/** Returns the buffers of a result's arrays, so that they can be transferred without a copy. */
function buffersOf(result: unknown): ArrayBuffer[] {
  const parts = ArrayBuffer.isView(result) ? [result] : Object.values(result ?? {}).flat();
  const views = parts.filter((part) => ArrayBuffer.isView(part));
  return [...new Set(views.map(({ buffer }) => buffer as ArrayBuffer))];
}

const known: Record<string, (input: never) => unknown> = { ...poolTasks };

async function reply({ name, input, decoders }: TaskRequest): Promise<void> {
  try {
    if (decoders) {
      // eslint-disable-next-line @typescript-eslint/no-implied-eval -- The code is the package's own.
      const load = new Function("require", `${decoders};return library.decoders`);
      Object.assign(known, load(require));
    }
    const result = await known[name](input as never);
    parentPort!.postMessage({ result }, buffersOf(result));
  } catch (error) {
    parentPort!.postMessage({ failure: serializeError(error) });
  }
}

let last = Promise.resolve();
parentPort!.on("message", (request: TaskRequest) => void (last = last.then(() => reply(request))));
