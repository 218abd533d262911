import { threads } from "#threads";
import { asBytes, type TypedArray } from "../core/dtype.js";
import type { CallOptions } from "../core/options.js";
import { isShared } from "../core/shared.js";
import type { KernelFunction } from "./control-block.js";
import type { Heap } from "./heap.js";
import type { Pool } from "./pool.js";
import type { Space, Uniforms } from "./space.js";
import { type Dispatch, Dispatcher } from "./dispatch.js";

/** How long the calling thread works before it lets the event loop run. */
const TURN_MILLISECONDS = 20;
let turnEnds = 0;

const BYTES_PER_COPY = 2 ** 20;
const ITEMS_PER_SLICE = 2 ** 16;

/** One call's use of a space: its memory, its dispatches, its progress and its signal. */
export class CpuJob<Kernel extends string = string, Uniform extends string = string> {
  readonly heap: Heap;
  readonly kernels: Record<Kernel, KernelFunction>;
  /** The peak of the temporary memory that the call has used, slots included. */
  scratchBytes = 0;
  private readonly blocks = new Set<number>();
  private readonly usedBefore: number;
  private progress = 0;
  private running?: Pick<Dispatcher<string>, "leave">;

  constructor(
    readonly space: Space<Kernel, Uniform>,
    private readonly pool: Pool,
    readonly threads: number,
    readonly shared: boolean,
    private readonly options: CallOptions,
  ) {
    this.heap = space.heap;
    this.kernels = space.forJobs.kernels;
    this.usedBefore = this.heap.used;
  }

  /** Allocates a block that is freed when the job ends. */
  allocate(bytes: number): number {
    const address = this.heap.allocate(bytes);
    this.blocks.add(address);
    this.noteScratch(0);
    return address;
  }

  /** Updates the peak, counting `bytes` that a nested job has used on top of this job's memory. */
  noteScratch(bytes: number): void {
    this.scratchBytes = Math.max(this.scratchBytes, this.heap.used - this.usedBefore + bytes);
  }

  free(...addresses: number[]): void {
    for (const address of addresses) if (this.blocks.delete(address)) this.heap.free(address);
  }

  /** Lets blocks outlive the job. */
  keep(...addresses: number[]): void {
    for (const address of addresses) this.blocks.delete(address);
  }

  freeAll(): void {
    this.free(...this.blocks);
  }

  set(uniforms: Uniforms<Uniform>): void {
    this.space.forJobs.set(uniforms);
  }

  write(address: number, source: TypedArray): void {
    threads.copy(this.heap.view("uint8", address, source.byteLength), asBytes(source));
  }

  /**
   * Like `write`, but within a dispatch's `fill` the copy may be left to the thread that runs the
   * task.
   */
  feed(address: number, source: TypedArray): void {
    if (!this.running?.leave([address, source], "in")) this.write(address, source);
  }

  /** Copies an array into a new block, on all threads if it is shared. */
  async store(array: TypedArray): Promise<number> {
    const [address, bytes] = [this.allocate(array.byteLength), asBytes(array)];
    await this.run({
      tasks: Math.ceil(bytes.length / BYTES_PER_COPY),
      fill: (task) => {
        const at = task * BYTES_PER_COPY;
        this.feed(address + at, bytes.subarray(at, at + BYTES_PER_COPY));
      },
    });
    return address;
  }

  /**
   * Like `read`, for a large array. It yields to the event loop, and uses all threads if the array
   * is shared.
   */
  deliver(address: number, target: TypedArray): Promise<void> {
    const each = BYTES_PER_COPY / target.BYTES_PER_ELEMENT;
    return this.run({
      tasks: Math.ceil(target.length / each),
      serial: !isShared(target),
      results: (task) => [
        [address + task * BYTES_PER_COPY, target.subarray(task * each, (task + 1) * each)],
      ],
    });
  }

  read(address: number, target: TypedArray): void {
    threads.copy(asBytes(target), this.heap.view("uint8", address, target.byteLength));
  }

  /**
   * Returns the signal and progress callback for a nested job that makes `share` of the remaining
   * progress.
   */
  optionsForPart(share: number): CallOptions {
    const { signal, onProgress } = this.options;
    const [start, span] = [this.progress, (1 - this.progress) * share];
    this.progress += span;
    return {
      signal,
      onProgress: (fraction) => onProgress?.(Math.min(start + span * fraction, 0.99)),
    };
  }

  /** Reports progress, lets the event loop run, and throws if the call was aborted. */
  async yieldToEventLoop(progress = this.progress): Promise<void> {
    if (performance.now() < turnEnds) return;
    this.options.onProgress?.(Math.min(progress, 0.99));
    await threads.nextTurn();
    turnEnds = performance.now() + TURN_MILLISECONDS;
    this.options.signal?.throwIfAborted();
  }

  /**
   * Runs a long loop on the calling thread in slices, and yields to the event loop between them.
   */
  async inSlices(count: number, visit: (first: number, end: number) => void): Promise<void> {
    for (let first = 0; first < count; first += ITEMS_PER_SLICE) {
      visit(first, Math.min(first + ITEMS_PER_SLICE, count));
      await this.yieldToEventLoop();
    }
  }

  async run(dispatch: Dispatch<Kernel>): Promise<void> {
    if (dispatch.tasks === 0) return;
    const span = (1 - this.progress) * (dispatch.share ?? 0);
    const run = (this.running = new Dispatcher(dispatch, this.space, this.pool, this.threads));
    const [slots, scratch] = [this.allocate(run.slotsBytes), this.allocate(run.scratchBytes)];
    run.start(slots, scratch);
    try {
      while (run.drained < dispatch.tasks) {
        run.advance();
        if (performance.now() >= turnEnds) {
          await this.yieldToEventLoop(this.progress + (span * run.drained) / dispatch.tasks);
        }
      }
    } finally {
      this.running = undefined;
      run.stop();
      this.free(slots, scratch);
    }
    this.progress += span;
  }
}
