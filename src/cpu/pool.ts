import { threads } from "#threads";
import { type Board, BOARD_BYTES, boardOn, Word } from "./board.js";
import { canShareMemory } from "./heap.js";
import type { Space } from "./space.js";
import type { Thread } from "./threads.js";
import { workerScript } from "./worker.generated.js";
import type { SpaceMessage } from "./worker.js";

/** Workers, started when first wanted. Nothing waits for them: they join a stage when they can. */
export class Pool {
  readonly board: Board = boardOn(
    canShareMemory() ? new SharedArrayBuffer(BOARD_BYTES) : new ArrayBuffer(BOARD_BYTES),
  );
  private readonly workers: Thread[] = [];
  private readonly spaces: Space[] = [];
  private mayStart = true;

  /** Lets this many workers take the next stage's tasks, which run in `space`. */
  invite(workers: number, space: Space): void {
    const { words } = this.board;
    const isNew = !this.spaces.includes(space);
    if (isNew) {
      this.spaces.push(space);
      this.workers.forEach((_, worker) => this.send(worker, space));
      Atomics.store(words, Word.Spaces, this.spaces.length);
    }
    while (this.mayStart && this.workers.length < workers) this.startWorker();
    words[Word.Space] = this.spaces.indexOf(space);
    words[Word.Pages] = space.heap.pages;
    if (Atomics.exchange(words, Word.Workers, workers) < workers) {
      Atomics.notify(words, Word.Workers);
    }
  }

  close(): void {
    const { words } = this.board;
    Atomics.store(words, Word.Workers, -1);
    for (const worker of this.workers) worker.terminate();
    Atomics.notify(words, Word.Workers);
    Atomics.notify(words, Word.Published);
  }

  private startWorker(): void {
    try {
      this.workers.push(threads.start(workerScript));
    } catch {
      // A page's policy or Node's permissions forbid workers, so the calling thread does it all.
      this.mayStart = false;
      return;
    }
    for (const space of this.spaces) this.send(this.workers.length - 1, space);
  }

  private send(worker: number, { module, heap }: Space): void {
    const board = this.board.words.buffer;
    const message: SpaceMessage = { board, worker, module, memory: heap.memory };
    this.workers[worker].postMessage(message);
  }
}
