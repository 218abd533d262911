// The script of a worker. The build turns it into a string.
import { boardOn, claim, PAGE_BYTES, perform, type Program, programOf, Word } from "./board.js";

/** One message for each space, in order. */
export interface SpaceMessage {
  readonly board: ArrayBufferLike;
  readonly worker: number;
  readonly module: WebAssembly.Module;
  readonly memory: WebAssembly.Memory;
}

/** Waking a thread costs the caller more than most gaps between tasks last. */
const SPINS_BEFORE_SLEEP = 30_000;

const spaces: { program: Program; memory: WebAssembly.Memory }[] = [];

/** Takes tasks until the pool ends, or until another space's message must be read. */
function serve({ board, worker }: SpaceMessage): void {
  const { words, uniforms } = boardOn(board);
  let stage: number | undefined;
  for (let spins = 0; ;) {
    const ticket = Atomics.load(words, Word.Claimed);
    const published = Atomics.load(words, Word.Published);
    const workers = Atomics.load(words, Word.Workers);
    if (workers < 0 || Atomics.load(words, Word.Spaces) > spaces.length) return;
    if (worker >= workers) {
      Atomics.wait(words, Word.Workers, workers);
    } else if (ticket === published) {
      if (++spins > SPINS_BEFORE_SLEEP) Atomics.wait(words, Word.Published, published);
    } else if (claim(words, ticket)) {
      const { program, memory } = spaces[words[Word.Space]];
      if (stage !== words[Word.FirstTicket]) {
        stage = words[Word.FirstTicket];
        program.uniforms.forEach((uniform, index) => (uniform.value = uniforms[index]));
        // Another thread's growth reaches this one late, unless it asks.
        if (memory.buffer.byteLength < words[Word.Pages] * PAGE_BYTES) memory.grow(0);
      }
      perform(words, program, ticket, worker + 1);
      Atomics.notify(words, Word.Finished);
      spins = 0;
    }
  }
}

globalThis.onmessage = ({ data }: MessageEvent<SpaceMessage>): void => {
  const { module, memory } = data;
  spaces.push({
    program: programOf(new WebAssembly.Instance(module, { env: { memory } })),
    memory,
  });
  serve(data);
};
