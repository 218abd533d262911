import type { CloudLayout } from "../core/cloud.js";
import type { DType, TypedArray } from "../core/dtype.js";
import { DISPOSE } from "../core/engine.js";
import { invalid } from "../core/errors.js";
import type { Grid } from "../core/grid.js";
import type { GpuContext } from "./context.js";

/** Data that stays on the GPU. Disposing it gives its memory back to the engine. */
interface GpuData extends Disposable {
  readonly buffer: GPUBuffer;
  readonly dtype: DType;
  dispose(): void;
}

export interface GpuGrid extends GpuData {
  readonly shape: readonly number[];
  readonly stride?: readonly number[];
  readonly offset?: number;
  readonly spacing?: readonly number[];
}

export interface GpuArray extends GpuData {
  readonly length: number;
}

export interface GpuCloud extends GpuData {
  readonly dtype: CloudLayout["dtype"];
  /** The number of points. */
  readonly size: number;
  readonly stride: number;
  readonly positionOffset?: number;
  readonly dimensions: 2 | 3;
}

export type GpuHandle = GpuGrid | GpuArray | GpuCloud;

/** On the host or on the GPU. */
export type AnyGrid = Grid | GpuGrid;
export type AnyArray = TypedArray | GpuArray;

export type HandleFacts<H> = Omit<H, "dispose" | typeof Symbol.dispose>;

const dropped = new FinalizationRegistry<{ context: WeakRef<GpuContext>; bytes: number }>(
  ({ context, bytes }) => context.deref()?.pool.forget(bytes),
);

/** Pooled buffers that outlive a call, until they are disposed or their owner is collected. */
export class Lease {
  private disposed = false;

  constructor(
    readonly context: GpuContext,
    private readonly buffers: readonly GPUBuffer[],
  ) {
    const bytes = buffers.reduce((sum, { size }) => sum + size, 0);
    dropped.register(this, { context: new WeakRef(context), bytes }, this);
  }

  check(name: string): void {
    if (this.disposed) throw invalid(`${name} is disposed: make it again`);
  }

  dispose(): void {
    if (this.disposed) return;
    this.disposed = true;
    dropped.unregister(this);
    this.context.afterCalls(() =>
      this.buffers.forEach((buffer) => this.context.pool.giveBack(buffer)),
    );
  }
}

const leases = new WeakMap<object, Lease>();

/**
 * Makes a handle on a pooled buffer. A `borrowed` buffer is the caller's, and is never destroyed or
 * pooled.
 */
export function createHandle<H extends GpuHandle>(
  context: GpuContext,
  facts: HandleFacts<H>,
  { borrowed = false } = {},
): H {
  const lease = new Lease(context, borrowed ? [] : [(facts as HandleFacts<GpuData>).buffer]);
  const dispose = (): void => lease.dispose();
  const handle = { ...facts, dispose, [DISPOSE]: dispose } as H;
  leases.set(handle, lease);
  return handle;
}

export function isHandle(value: unknown): value is GpuHandle {
  return leases.has(value as object);
}

/** Throws if a handle is disposed, belongs to another device, or is of the wrong kind. */
export function checkHandle(
  context: GpuContext,
  handle: GpuHandle,
  name: string,
  kind?: "GpuGrid" | "GpuCloud" | "GpuArray",
): void {
  const lease = leases.get(handle)!;
  lease.check(name);
  if (lease.context.device !== context.device) {
    throw invalid(`${name} is on another device: download it there, and upload it here`);
  }
  const actual = "shape" in handle ? "GpuGrid" : "length" in handle ? "GpuArray" : "GpuCloud";
  if (kind && actual !== kind) throw invalid(`${name} must be a ${kind}, but is a ${actual}`);
}
