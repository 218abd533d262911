// The script of a worker. The build turns it into a string.
import { ballastFor } from "../core/ballast.js";
import { boardOn, claim, type Desk, PAGE_BYTES, perform, programOf, Word } from "./board.js";

/**
 * A message to a worker. The worker stops taking tasks to read it once `Word.Updates` exceeds the
 * `number` of the last one.
 */
export interface News {
  readonly number: number;
  readonly board: ArrayBufferLike;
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

const desks: Desk[] = [];
const buffers: ArrayBufferLike[] = [];
const ballast: ArrayBuffer[] = [];

/** In Node, the worker's start-up code defines a faster copy. */
const { copyBytes: copy = (target, source) => target.set(source) } = globalThis as {
  copyBytes?: Desk["copy"];
};

/** Runs tasks until the pool closes, or until another update has been sent. */
function serve(shared: ArrayBufferLike, worker: number, news: number): void {
  const board = boardOn(shared);
  const { words, uniforms } = board;
  let stage: number | undefined;
  for (let spins = 0; ;) {
    const ticket = Atomics.load(words, Word.Claimed);
    const published = Atomics.load(words, Word.Published);
    const workers = Atomics.load(words, Word.Workers);
    if (workers < 0 || Atomics.load(words, Word.News) > news) return;
    if (worker >= workers) {
      Atomics.wait(words, Word.Workers, workers);
    } else if (ticket === published) {
      if (++spins > SPINS_BEFORE_SLEEP) Atomics.wait(words, Word.Published, published);
    } else if (claim(words, ticket)) {
      const desk = desks[words[Word.Space]];
      if (stage !== words[Word.FirstTicket]) {
        const { program, memory } = desk;
        stage = words[Word.FirstTicket];
        program.uniforms.forEach((uniform, index) => (uniform.value = uniforms[index]));
        // When another thread grows the memory, this thread sees the new size late unless it calls
        // `grow`.
        if (memory.buffer.byteLength < words[Word.Pages] * PAGE_BYTES) memory.grow(0);
      }
      perform(board, desk, ticket);
      Atomics.notify(words, Word.Finished);
      spins = 0;
    }
  }
}

globalThis.onmessage = ({ data }: MessageEvent<News>): void => {
  for (const { module, memory } of data.spaces) {
    const program = programOf(new WebAssembly.Instance(module, { env: { memory } }));
    desks.push({ thread: data.worker + 1, program, memory, buffers, copy });
  }
  ballast.length = Math.min(ballast.length, data.buffers.length);
  ballast.push(...data.buffers.slice(ballast.length).map(ballastFor));
  buffers.splice(0, buffers.length, ...data.buffers);
  serve(data.board, data.worker, data.number);
};
