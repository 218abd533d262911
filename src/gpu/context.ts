import type { GpuInfo } from "../core/engine.js";
import { invalid, type VicinalError } from "../core/errors.js";
import { BINDING_ALIGNMENT, BufferPool } from "./buffers.js";
import { describeDevice, deviceLost } from "./device.js";
import { Encoder } from "./encoder.js";
import { HostMemory } from "./host-memory.js";
import { CompiledPasses } from "./compiled-passes.js";
import { Staging } from "./staging.js";
import { Submissions } from "./submissions.js";
import type { PassTimer } from "./timer.js";

/** Keeps byte offsets inside a binding within a signed 32-bit integer. */
const LARGEST_BINDING = 2 ** 31 - BINDING_ALIGNMENT;

/** What all engines on one device share. */
const byDevice = new WeakMap<GPUDevice, [CompiledPasses, Submissions]>();

/**
 * The state that all calls of one engine share. Calls run one at a time, in the order they were
 * made.
 */
export class GpuContext {
  readonly info: GpuInfo;
  readonly bindingBytes: number;
  readonly pool: BufferPool;
  readonly compiledPasses: CompiledPasses;
  readonly submissions: Submissions;
  readonly encoder: Encoder;
  readonly staging: Staging;
  timer: PassTimer | undefined;
  /** The most scratch memory that the last call held at once. */
  scratchBytes = 0;
  private closed: VicinalError | undefined;
  private lastCall: Promise<unknown> = Promise.resolve();

  constructor(
    readonly device: GPUDevice,
    private readonly ownsDevice: boolean,
    readonly host = new HostMemory(),
  ) {
    this.info = describeDevice(device);
    const { maxBufferSize, maxStorageBufferBindingSize } = this.info.limits;
    const limit = Math.min(maxBufferSize, maxStorageBufferBindingSize, LARGEST_BINDING);
    this.bindingBytes = limit - (limit % BINDING_ALIGNMENT);
    if (!byDevice.has(device))
      byDevice.set(device, [new CompiledPasses(device), new Submissions(device)]);
    [this.compiledPasses, this.submissions] = byDevice.get(device)!;
    this.encoder = new Encoder(device, this.submissions);
    this.pool = new BufferPool(device, maxBufferSize, () => this.encoder.dropBindGroups());
    this.staging = new Staging(device, this.submissions);
    GpuContext.watchLoss(device, new WeakRef(this));
  }

  /** Holds the context weakly, so that an engine that is dropped undisposed can be collected. */
  private static watchLoss(device: GPUDevice, held: WeakRef<GpuContext>): void {
    void device.lost.then(({ message }) => {
      const context = held.deref();
      if (context) context.closed ??= deviceLost(message);
    });
  }

  checkOpen(): void {
    if (this.closed) throw this.closed;
  }

  /** Runs `action` when all earlier calls have ended. */
  inTurn<T>(action: () => Promise<T>): Promise<T> {
    const call = this.lastCall.then(action);
    this.lastCall = call.then(
      () => {},
      () => {},
    );
    return call;
  }

  /** Runs `release` once the calls made so far have settled, since they may still use what it frees. */
  afterCalls(release: () => void): void {
    this.lastCall = this.lastCall.then(release);
  }

  dispose(): void {
    this.closed = invalid("this GPU engine is disposed: open a new one");
    this.afterCalls(() => {
      this.pool.close();
      this.encoder.destroy();
      this.staging.destroy();
      if (this.ownsDevice) this.device.destroy();
    });
  }
}
