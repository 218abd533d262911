// All CPU engines of a program share one queue of calls, one worker pool, and one memory for each
// kernel module. So calls never disturb each other, and a tree from one engine works in any other.
import { threads } from "#threads";
import { invalid } from "../core/errors.js";
import type { CallOptions } from "../core/options.js";
import { canShareMemory } from "./heap.js";
import { CpuJob } from "./job.js";
import { Pool } from "./pool.js";
import { dropEmptySpaces, type KernelModule, type Space, spaceOf } from "./space.js";

/** After this long without a call, the workers exit and unused memory is released. */
const IDLE_MILLISECONDS = 5000;
const MAX_THREADS = 256;

let lastInQueue: Promise<unknown> = Promise.resolve();
let pool: Pool | undefined;
let cancelRelease: (() => void) | undefined;

function releaseIdle(): void {
  pool?.close();
  pool = undefined;
  dropEmptySpaces();
}

/** Runs `action` when all earlier calls have ended. */
export function inTurn<T>(action: () => T | Promise<T>): Promise<T> {
  const result = lastInQueue.then(() => {
    cancelRelease?.();
    return action();
  });
  const releaseLater = (): void =>
    void (cancelRelease = threads.later(releaseIdle, IDLE_MILLISECONDS));
  lastInQueue = result.then(releaseLater, releaseLater);
  return result;
}

/** What an operation is called on: an engine, or the job of another operation. */
export interface CpuCaller {
  readonly threads: number;
  /** New results are in shared memory. */
  readonly shared: boolean;
  /**
   * Statistics of the last call. The engine's trees share this object, since each has a `Cpu` of
   * its own in order to outlive the engine.
   */
  readonly lastCall: { scratchBytes: number };
  /** Runs a call. The workers are woken, or started, only if it `isLarge`. */
  run<Kernel extends string, Uniform extends string, Result>(
    module: KernelModule<Kernel, Uniform>,
    isLarge: boolean,
    options: CallOptions | undefined,
    work: (job: CpuJob<Kernel, Uniform>) => Promise<Result>,
  ): Promise<Result>;
}

/** Runs work that has no signal or progress of its own, and may use all of the caller's threads. */
export function runInParallel<Kernel extends string, Uniform extends string, Result>(
  cpu: CpuCaller,
  module: KernelModule<Kernel, Uniform>,
  work: (job: CpuJob<Kernel, Uniform>) => Promise<Result>,
): Promise<Result> {
  return cpu.run(module, true, undefined, work);
}

/** Runs work that has no signal or progress of its own, on the calling thread alone. */
export function runSerially<Kernel extends string, Uniform extends string, Result>(
  cpu: CpuCaller,
  module: KernelModule<Kernel, Uniform>,
  work: (job: CpuJob<Kernel, Uniform>) => Promise<Result>,
): Promise<Result> {
  return cpu.run(module, false, undefined, work);
}

async function runNow<Kernel extends string, Uniform extends string, Result>(
  { threads, shared, lastCall }: Omit<CpuCaller, "run">,
  space: Space<Kernel, Uniform>,
  isLarge: boolean,
  options: CallOptions,
  work: (job: CpuJob<Kernel, Uniform>) => Promise<Result>,
): Promise<Result> {
  const job = new CpuJob(space, (pool ??= new Pool()), isLarge ? threads : 1, shared, options);
  try {
    const result = await work(job);
    options.signal?.throwIfAborted();
    options.onProgress?.(1);
    return result;
  } finally {
    lastCall.scratchBytes = job.scratchBytes;
    job.freeAll();
  }
}

/**
 * Lets a job call another operation, which would otherwise wait for the job to end. The inner call
 * has the job's signal and threads, and stands for `share` of its remaining progress.
 */
export function nestedIn(job: CpuJob, share: number): CpuCaller {
  const engine = { threads: job.threads, shared: job.shared, lastCall: { scratchBytes: 0 } };
  return {
    ...engine,
    async run(module, isLarge, _, work) {
      const space = await spaceOf(module);
      // The job may be using the same kernels.
      const restoreUniforms = space.forJobs.save();
      try {
        return await runNow(engine, space, isLarge, job.optionsForPart(share), work);
      } finally {
        restoreUniforms();
        job.noteScratch(engine.lastCall.scratchBytes);
      }
    },
  };
}

/** The state of one engine, whose calls wait for their turn. */
export class Cpu implements CpuCaller {
  readonly threads: number;
  private isDisposed = false;

  constructor(
    wanted = threads.cores(),
    readonly shared = false,
    readonly lastCall = { scratchBytes: 0 },
  ) {
    this.threads = canShareMemory() ? Math.min(wanted, MAX_THREADS) : 1;
  }

  run<Kernel extends string, Uniform extends string, Result>(
    module: KernelModule<Kernel, Uniform>,
    isLarge: boolean,
    options: CallOptions | undefined = {},
    work: (job: CpuJob<Kernel, Uniform>) => Promise<Result>,
  ): Promise<Result> {
    const { signal } = options;
    return new Promise((resolve, reject) => {
      if (this.isDisposed) throw invalid("this engine is disposed: open another with openCpu");
      // A call that is still queued has touched nothing, so an abort can reject it at once.
      const leaveQueue = (): void => reject(signal!.reason);
      signal?.addEventListener("abort", leaveQueue);
      inTurn(async () => {
        signal?.removeEventListener("abort", leaveQueue);
        signal?.throwIfAborted();
        const running = runNow(this, await spaceOf(module), isLarge, options, work);
        return running.finally(() => pool?.unshareAll());
      }).then(resolve, reject);
    });
  }

  dispose(): void {
    if (!this.isDisposed) void inTurn(releaseIdle);
    this.isDisposed = true;
  }
}
