import { asBytes } from "../core/dtype.js";
import type { VicinalError } from "../core/errors.js";
import type { CallOptions } from "../core/options.js";
import { roundUp, type Slice, subslice } from "./buffers.js";
import type { GpuContext } from "./context.js";
import { watchErrors } from "./device.js";
import { type Arguments, type Command, MOST_INLINE_BYTES } from "./encoder.js";
import type { Constants, Shader } from "./shader.js";

/** The workgroup size of every pass that `forEach` runs; `GROUP_SIZE` in WGSL. */
export const GROUP_SIZE = 256;

/** From this many cells on, a pass runs for longer than an extra submission costs. */
const HEAD_START_CELLS = 2 ** 24;

/**
 * One call's work on the GPU. Passes are only recorded until something is transferred, so that they
 * compile in parallel and reach the GPU in one submission.
 */
export class GpuJob {
  peakScratchBytes = 0;
  private scratchBytes = 0;
  private commands: Command[] = [];
  /**
   * Each buffer that the job must return to the pool, with the bytes that count as scratch memory.
   */
  private readonly held = new Map<GPUBuffer, number>();
  private readonly owners: { dispose(): void }[] = [];
  private checks: Promise<VicinalError | undefined>[] = [];
  private inFlight = false;
  private failed = false;
  private reported = 0;

  constructor(
    readonly context: GpuContext,
    private readonly options: CallOptions,
  ) {}

  /**
   * Allocates memory for an input or a result. It is not zeroed, and its size is a multiple of 16.
   */
  allocate(bytes: number): Slice {
    const size = roundUp(Math.max(bytes, 1), 16);
    const buffer = this.context.pool.take(size, this.checks);
    this.held.set(buffer, 0);
    return { buffer, offset: 0, size };
  }

  /** Like `allocate`, but the memory counts as scratch. */
  scratch(bytes: number): Slice {
    const slice = this.allocate(bytes);
    this.held.set(slice.buffer, slice.size);
    this.scratchBytes += slice.size;
    this.noteScratch(0);
    return slice;
  }

  /** Updates the peak, counting `bytes` that a nested job has used on top of this job's memory. */
  noteScratch(bytes: number): void {
    this.peakScratchBytes = Math.max(this.peakScratchBytes, this.scratchBytes + bytes);
  }

  zeros(bytes: number): Slice {
    const slice = this.scratch(bytes);
    this.clear(slice);
    return slice;
  }

  /** Returns memory to the pool, so that later passes can use it. */
  release(...slices: (Slice | undefined)[]): void {
    for (const slice of slices) {
      if (slice && this.held.has(slice.buffer)) this.giveBack(slice.buffer);
    }
  }

  /** Runs `work`, then releases all that it allocated. */
  async scoped<T>(work: () => Promise<T> | T): Promise<T> {
    const before = new Set(this.held.keys());
    const result = await work();
    for (const buffer of this.held.keys()) if (!before.has(buffer)) this.giveBack(buffer);
    return result;
  }

  /**
   * Transfers buffers to an owner that outlives the call. If the call fails, the owner is disposed.
   */
  handOver<T extends { dispose(): void }>(slices: readonly Slice[], owner: T): T {
    for (const { buffer } of slices) this.drop(buffer);
    this.owners.push(owner);
    return owner;
  }

  dispatch(shader: Shader, groups: number, args: Arguments, constants: Constants = {}): void {
    if (groups === 0) return;
    this.commands.push({
      compiledPass: this.context.compiledPasses.get(shader, constants),
      groups,
      args,
    });
  }

  /** Runs a pass with one invocation per item; the pass reads the count as `items.count`. */
  forEach(shader: Shader, count: number, args: Arguments, constants: Constants = {}): void {
    if (count === 0) return;
    const compiledPass = this.context.compiledPasses.get(shader, constants);
    this.commands.push({
      compiledPass,
      groups: Math.ceil(count / GROUP_SIZE),
      args,
      items: { count },
    });
  }

  clear(slice: Slice): void {
    this.commands.push({ clear: slice });
  }

  copy(from: Slice, to: Slice): void {
    this.commands.push({ from, to });
  }

  async upload(data: ArrayBufferView, target: Slice): Promise<Slice> {
    await this.compile();
    await this.context.staging.upload(asBytes(data), target, this.submitCopy);
    return target;
  }

  /** Uploads a small table into scratch memory. */
  async table(data: ArrayBufferView): Promise<Slice> {
    const to = this.scratch(data.byteLength);
    if (to.size > MOST_INLINE_BYTES) return this.upload(data, to);
    const words = new Uint32Array(to.size / 4);
    asBytes(words).set(asBytes(data));
    this.commands.push({ words, to });
    return to;
  }

  /** Waits for all work so far, and fills `target` from the start of `source`, and then any `more`. */
  async download<T extends ArrayBufferView>(
    source: Slice,
    target: T,
    ...more: ArrayBufferView[]
  ): Promise<T> {
    if (target.byteLength === 0) return target;
    await this.compile();
    const filling = this.context.host.whenFree(target);
    if (filling) {
      // Submitting first lets the GPU work during the wait below.
      this.submit();
      await filling;
    }
    try {
      await this.context.staging.download(source, [target, ...more].map(asBytes), this.submitCopy);
    } finally {
      await this.throwFailures();
    }
    this.inFlight = false;
    return target;
  }

  readWords(source: Slice, count: number, first = 0): Promise<Uint32Array> {
    return this.download(subslice(source, 4 * first, 4 * count), new Uint32Array(count));
  }

  /**
   * Submits the work recorded so far. Long jobs do this between parts, so that the driver does not
   * reset the GPU.
   */
  async flush(): Promise<void> {
    await this.compile();
    this.submit();
  }

  /**
   * Submits a first pass early if it covers many cells, so that it runs while the rest is recorded.
   */
  startIfLong(cells: number): void {
    const isReady = (step: Command): boolean =>
      !("compiledPass" in step) || !!step.compiledPass.pipeline;
    if (cells >= HEAD_START_CELLS && this.commands.every(isReady)) this.submit();
  }

  /** Waits for the work so far. */
  async settle(): Promise<void> {
    try {
      if (!this.inFlight && this.commands.length === 0) return;
      await this.compile();
      await this.context.staging.awaitWord((word) => {
        this.clear(word);
        this.submit();
      });
      this.inFlight = false;
    } finally {
      await this.throwFailures();
    }
  }

  progress(fraction: number): void {
    this.checkAlive();
    if (fraction > this.reported && fraction < 1)
      this.options.onProgress?.((this.reported = fraction));
  }

  /**
   * Returns the signal and progress callback for a nested job that makes `share` of the remaining
   * progress.
   */
  optionsForPart(share: number): CallOptions {
    const [start, span] = [this.reported, (1 - this.reported) * share];
    return {
      signal: this.options.signal,
      onProgress: (fraction) => this.progress(start + span * fraction),
    };
  }

  /** Lets the event loop run during long work on the host, and throws if the call was aborted. */
  async yieldToEventLoop(): Promise<void> {
    await new Promise((resolve) => setTimeout(resolve));
    this.checkAlive();
  }

  checkAlive(): void {
    this.context.checkOpen();
    this.options.signal?.throwIfAborted();
  }

  async finish(): Promise<void> {
    await this.settle();
    this.checkAlive();
    this.options.onProgress?.(1);
    for (const buffer of this.held.keys()) this.giveBack(buffer);
  }

  /** After a GPU error the pool is emptied: a buffer that was never created must not be used again. */
  async abandon(): Promise<void> {
    this.failed ||= (await Promise.all(this.checks)).some(Boolean);
    for (const buffer of this.held.keys()) this.giveBack(buffer);
    for (const owner of this.owners) owner.dispose();
    if (this.failed) this.context.pool.trim();
  }

  private drop(buffer: GPUBuffer): void {
    this.scratchBytes -= this.held.get(buffer)!;
    this.held.delete(buffer);
  }

  private giveBack(buffer: GPUBuffer): void {
    this.drop(buffer);
    this.context.pool.giveBack(buffer);
  }

  private async compile(): Promise<void> {
    for (const command of this.commands) {
      if (!("compiledPass" in command) || command.compiledPass.pipeline) continue;
      await command.compiledPass.ready;
      this.checkAlive();
      if (command.compiledPass.failure) throw command.compiledPass.failure;
    }
  }

  private readonly submitCopy = (from: Slice, to: Slice): void => {
    this.copy(from, to);
    this.submit();
  };

  private submit(): void {
    this.checkAlive();
    const { device, encoder, timer } = this.context;
    const commands = this.commands;
    this.commands = [];
    const later: typeof this.checks = [];
    this.checks.push(
      watchErrors(device, () => encoder.submit(commands, timer, later))[1],
      ...later,
    );
    this.inFlight = true;
  }

  private async throwFailures(): Promise<void> {
    if (this.checks.length === 0) return;
    const failure = (await Promise.all(this.checks.splice(0))).find(Boolean);
    this.context.checkOpen();
    this.failed ||= failure !== undefined;
    if (failure) throw failure;
  }
}
