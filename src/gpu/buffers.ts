import { showBytes, tooLarge, type VicinalError } from "../core/errors.js";
import { watchErrors } from "./device.js";

/** `GPUBufferUsage`, which Node does not have as a global. */
export const USAGE = {
  MAP_READ: 1,
  MAP_WRITE: 2,
  COPY_SRC: 4,
  COPY_DST: 8,
  INDEX: 16,
  VERTEX: 32,
  UNIFORM: 64,
  STORAGE: 128,
  QUERY_RESOLVE: 512,
} as const;

/** A range of a buffer, in bytes. */
export interface Slice {
  readonly buffer: GPUBuffer;
  readonly offset: number;
  readonly size: number;
}

/** Bindings start on a multiple of this on every device. */
export const BINDING_ALIGNMENT = 256;

export function roundUp(value: number, multiple: number): number {
  return Math.ceil(value / multiple) * multiple;
}

export function subslice({ buffer, offset }: Slice, from: number, size: number): Slice {
  return { buffer, offset: offset + from, size };
}

/** A free buffer is destroyed after this many calls without a use, or when the engine is idle. */
const CALLS_KEPT = 16;
/** A small one is kept for this many times as long. */
const [SMALL_BYTES, SMALL_FACTOR] = [2 ** 23, 16];
const IDLE_MILLISECONDS = 10_000;

/**
 * Rounds a size up to one of eight steps for each power of two, so that calls of nearly the same
 * size reuse buffers. Small buffers, whose sizes follow the count of objects, have one step.
 */
function sizeClass(bytes: number): number {
  if (bytes < SMALL_BYTES / 32)
    return Math.max(BINDING_ALIGNMENT, 2 ** Math.ceil(Math.log2(bytes)));
  return roundUp(bytes, Math.max(BINDING_ALIGNMENT, 2 ** (Math.floor(Math.log2(bytes)) - 3)));
}

interface FreeBuffer {
  readonly buffer: GPUBuffer;
  readonly size: number;
  readonly order: number;
  readonly lastCall: number;
}

/** A pool of storage buffers. Creating a buffer takes longer than most passes. */
export class BufferPool {
  allocations = 0;
  bytes = 0;
  private free: FreeBuffer[] = [];
  private readonly orders = new WeakMap<GPUBuffer, number>();
  private calls = 0;
  private closed = false;
  private idleTimer: ReturnType<typeof setTimeout> | undefined;

  constructor(
    private readonly device: GPUDevice,
    private readonly maxBufferSize: number,
    private readonly onShrink: () => void,
  ) {}

  /**
   * Takes the oldest free buffer that fits, so that a repeated call finds its bind groups in the
   * cache.
   */
  take(bytes: number, checks: Promise<VicinalError | undefined>[]): GPUBuffer {
    if (bytes > this.maxBufferSize) {
      throw tooLarge(
        `${showBytes(bytes)} do not fit one buffer of this device ` +
          `(${showBytes(this.maxBufferSize)}): pass host arrays, which are split to fit`,
      );
    }
    const size = Math.min(sizeClass(bytes), this.maxBufferSize);
    const at = this.free.findIndex((entry) => entry.size === size);
    if (at >= 0) return this.free.splice(at, 1)[0].buffer;

    const usage = USAGE.STORAGE | USAGE.COPY_SRC | USAGE.COPY_DST | USAGE.VERTEX | USAGE.INDEX;
    const [buffer, check] = watchErrors(this.device, () =>
      this.device.createBuffer({ size, usage }),
    );
    checks.push(check);
    this.orders.set(buffer, this.allocations++);
    this.bytes += size;
    return buffer;
  }

  giveBack(buffer: GPUBuffer): void {
    if (this.closed) return this.destroy(buffer);
    const order = this.orders.get(buffer)!;
    const after = this.free.findIndex((entry) => entry.order > order);
    const entry = { buffer, size: buffer.size, order, lastCall: this.calls };
    this.free.splice(after < 0 ? this.free.length : after, 0, entry);
  }

  /** Leaves a buffer to the garbage collector: its handle is gone, but someone may hold the buffer. */
  forget(size: number): void {
    this.bytes -= size;
    this.onShrink();
  }

  beginCall(): void {
    clearTimeout(this.idleTimer);
    const calls = ++this.calls;
    this.trim(
      ({ size, lastCall }) =>
        calls - lastCall > CALLS_KEPT * (size < SMALL_BYTES ? SMALL_FACTOR : 1),
    );
  }

  endCall(): void {
    this.idleTimer = setTimeout(() => this.trim(), IDLE_MILLISECONDS);
    this.idleTimer.unref?.();
  }

  trim(isStale: (entry: FreeBuffer) => boolean = () => true): void {
    const stale = this.free.filter(isStale);
    if (stale.length === 0) return;
    this.free = this.free.filter((entry) => !isStale(entry));
    for (const { buffer } of stale) this.destroy(buffer);
  }

  close(): void {
    this.closed = true;
    clearTimeout(this.idleTimer);
    this.trim();
  }

  private destroy(buffer: GPUBuffer): void {
    this.forget(buffer.size);
    buffer.destroy();
  }
}
