import { threads } from "#threads";
import { type ControlBlock, CONTROL_BLOCK_BYTES, controlBlockOn, Word } from "./control-block.js";
import { canShareMemory } from "./heap.js";
import type { Space } from "./space.js";
import type { Thread } from "./threads.js";
import { workerScript } from "./worker.generated.js";
import type { WorkerUpdate } from "./worker.js";

/**
 * The worker threads, which start when first needed. No call waits for a worker to start: each
 * joins the current dispatch once it is ready.
 */
export class Pool {
  readonly control: ControlBlock = controlBlockOn(
    canShareMemory()
      ? new SharedArrayBuffer(CONTROL_BLOCK_BYTES)
      : new ArrayBuffer(CONTROL_BLOCK_BYTES),
  );
  /** The shared buffers that the workers can see, until the call ends. */
  readonly buffers: ArrayBufferLike[] = [];
  private readonly workers: Thread[] = [];
  private readonly spaces: Space[] = [];
  private mayStart = true;

  /** Lets this many workers take the next dispatch's tasks, which run in `space`. */
  admitWorkers(workers: number, space: Space): void {
    const { words } = this.control;
    if (!this.spaces.includes(space)) {
      this.spaces.push(space);
      this.announce([space]);
    }
    while (this.mayStart && this.workers.length < workers) this.startWorker();
    words[Word.Space] = this.spaces.indexOf(space);
    words[Word.Pages] = space.heap.pages;
    if (Atomics.exchange(words, Word.Workers, workers) < workers) {
      Atomics.notify(words, Word.Workers);
    }
  }

  /** Shares a buffer with the workers, and returns its index in `buffers`. */
  share(buffer: ArrayBufferLike): number {
    if (!this.buffers.includes(buffer)) {
      this.buffers.push(buffer);
      this.announce([]);
    }
    return this.buffers.indexOf(buffer);
  }

  unshareAll(): void {
    if (this.buffers.splice(0).length > 0) this.announce([]);
  }

  private announce(spaces: Space[]): void {
    const { words } = this.control;
    Atomics.add(words, Word.Updates, 1);
    this.workers.forEach((_, worker) => this.send(worker, spaces));
    // Sleeping workers are woken to read the update, or they would keep the old buffers alive.
    Atomics.notify(words, Word.Workers);
    Atomics.notify(words, Word.Published);
  }

  close(): void {
    const { words } = this.control;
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
    this.send(this.workers.length - 1, this.spaces);
  }

  private send(worker: number, spaces: Space[]): void {
    const { words } = this.control;
    const update: WorkerUpdate = {
      number: words[Word.Updates],
      control: words.buffer,
      worker,
      spaces: spaces.map(({ module, heap }) => ({ module, memory: heap.memory })),
      buffers: this.buffers,
    };
    this.workers[worker].postMessage(update);
  }
}
