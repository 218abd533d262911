// A codec pool of worker threads. Node's own thread pool cannot be used, because it has only four
// threads and runs no JavaScript.
import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import { deserializeError, serializeError } from "../../core/serialized-error.js";
import { ALONE } from "./alone.js";
import type { Chores, Crew, Hire } from "./crew.js";
import type { Answer, Order } from "./script.node.js";

/** A thread takes as long to start as to unpack this much. */
const BYTES_PER_THREAD = 2 ** 23;
const CHORES_PER_THREAD = 2;

interface Hand {
  worker: Worker;
  /** The callbacks of the unanswered requests, in the order in which the worker replies. */
  waiting: ((answer: Answer) => void)[];
  hasDecoders?: boolean;
}

function startHand(script: string): Hand {
  // The parent's flags may name loaders, or make the script an ES module.
  const worker = new Worker(script, { eval: true, execArgv: [], env: {} });
  const waiting: Hand["waiting"] = [];
  worker.on("message", (answer: Answer) => waiting.shift()!(answer));
  worker.on("error", (error) => {
    for (const settle of waiting.splice(0)) settle({ failure: serializeError(error) });
  });
  return { worker, waiting };
}

async function startHands(count: number): Promise<Hand[]> {
  const { crewScript } = await import("./script.generated.js");
  const hands: Hand[] = [];
  try {
    while (hands.length < count) hands.push(startHand(crewScript));
  } catch {
    // Node's permissions forbid workers, so the calling thread runs all tasks.
  }
  return hands;
}

function idlest(hands: Hand[]): Hand {
  return hands.reduce((a, b) => (b.waiting.length < a.waiting.length ? b : a));
}

function ask({ worker, waiting }: Hand, order: Order): Promise<Answer> {
  worker.postMessage(order);
  return new Promise((settle) => waiting.push(settle));
}

/** The pool in use. The slices of a folder share it, as do files that are read at the same time. */
let present: { size: number; hands?: Promise<Hand[]>; employers: number } | undefined;

export const hire: Hire = (bytes, threads = availableParallelism()) => {
  const size = Math.min(threads, Math.floor(bytes / BYTES_PER_THREAD));
  if (threads === 1 || (size < 2 && !present)) return ALONE;
  const own = (present ??= { size, employers: 0 });
  own.employers++;
  const work = async (name: keyof Chores, input: never): Promise<unknown> => {
    const hands = await (own.hands ??= startHands(own.size));
    if (hands.length === 0) return ALONE.do(name, input);
    const { result, failure } = await ask(idlest(hands), { name, input });
    if (!failure) return result;
    throw deserializeError(failure);
  };
  const decode = async (name: string, input: unknown): Promise<unknown> => {
    const hands = await (own.hands ??= startHands(own.size));
    if (hands.length === 0) return undefined;
    const { decodersScript } = await import("./decoders.generated.js");
    const hand = idlest(hands);
    const decoders = hand.hasDecoders ? undefined : decodersScript;
    hand.hasDecoders = true;
    return (await ask(hand, { name, input, decoders })).result;
  };
  return {
    width: CHORES_PER_THREAD * own.size,
    do: work as Crew["do"],
    decode: decode as Crew["decode"],
    dismiss() {
      if (--own.employers > 0) return;
      present = undefined;
      void own.hands?.then((hands) => hands.map(({ worker }) => worker.terminate()));
    },
  };
};
