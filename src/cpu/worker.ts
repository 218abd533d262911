// The script of a worker. The build turns it into a string.
import { gcWeightFor } from "../core/gc-weight.js";
import {
  controlBlockOn,
  claim,
  type ThreadContext,
  PAGE_BYTES,
  perform,
  programOf,
  Word,
} from "./control-block.js";

/**
 * A message to a worker. The worker stops taking tasks to read it once `Word.Updates` exceeds the
 * `number` of the last one.
 */
export interface WorkerUpdate {
  readonly number: number;
  readonly control: ArrayBufferLike;
  readonly worker: number;
  /** The kernel modules that the worker does not have yet. */
  readonly spaces: readonly { module: WebAssembly.Module; memory: WebAssembly.Memory }[];
  /** All buffers that the current call shares. */
  readonly buffers: readonly ArrayBufferLike[];
}

/**
 * An idle worker spins first, because waking a thread takes longer than most gaps between tasks.
 */
const SPINS_BEFORE_SLEEP = 30_000;

const contexts: ThreadContext[] = [];
const buffers: ArrayBufferLike[] = [];
const gcWeights: ArrayBuffer[] = [];

/** In Node, the worker's start-up code defines a faster copy. */
const { copyBytes: copy = (target, source) => target.set(source) } = globalThis as {
  copyBytes?: ThreadContext["copy"];
};

/** Runs tasks until the pool closes, or until another update has been sent. */
function runTasks(shared: ArrayBufferLike, worker: number, update: number): void {
  const control = controlBlockOn(shared);
  const { words, uniforms } = control;
  let dispatch: number | undefined;
  for (let spins = 0; ;) {
    const ticket = Atomics.load(words, Word.Claimed);
    const published = Atomics.load(words, Word.Published);
    const workers = Atomics.load(words, Word.Workers);
    if (workers < 0 || Atomics.load(words, Word.Updates) > update) return;
    if (worker >= workers) {
      Atomics.wait(words, Word.Workers, workers);
    } else if (ticket === published) {
      if (++spins > SPINS_BEFORE_SLEEP) Atomics.wait(words, Word.Published, published);
    } else if (claim(words, ticket)) {
      const context = contexts[words[Word.Space]];
      if (dispatch !== words[Word.FirstTicket]) {
        const { program, memory } = context;
        dispatch = words[Word.FirstTicket];
        program.uniforms.forEach((uniform, index) => (uniform.value = uniforms[index]));
        // When another thread grows the memory, this thread sees the new size late unless it calls
        // `grow`.
        if (memory.buffer.byteLength < words[Word.Pages] * PAGE_BYTES) memory.grow(0);
      }
      perform(control, context, ticket);
      Atomics.notify(words, Word.Finished);
      spins = 0;
    }
  }
}

globalThis.onmessage = ({ data }: MessageEvent<WorkerUpdate>): void => {
  for (const { module, memory } of data.spaces) {
    const program = programOf(new WebAssembly.Instance(module, { env: { memory } }));
    contexts.push({ thread: data.worker + 1, program, memory, buffers, copy });
  }
  gcWeights.length = Math.min(gcWeights.length, data.buffers.length);
  gcWeights.push(...data.buffers.slice(gcWeights.length).map(gcWeightFor));
  buffers.splice(0, buffers.length, ...data.buffers);
  runTasks(data.control, data.worker, data.number);
};
