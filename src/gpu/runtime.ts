// Turns calls into jobs. A user's calls wait in a queue, and an operation's nested calls run at
// once.
import type { CallOptions } from "../core/options.js";
import type { GpuContext } from "./context.js";
import { GpuJob } from "./job.js";

/** What an operation is called on: an engine, or the job of another operation. */
export interface GpuCaller {
  readonly context: GpuContext;
  run<T>(options: CallOptions | undefined, work: (job: GpuJob) => Promise<T>): Promise<T>;
}

async function runToEnd<T>(job: GpuJob, work: (job: GpuJob) => Promise<T>): Promise<T> {
  try {
    const result = await work(job);
    await job.finish();
    return result;
  } catch (error) {
    await job.abandon();
    throw error;
  }
}

/** A caller whose calls wait in the device's queue. */
export class Gpu implements GpuCaller {
  constructor(readonly context: GpuContext) {}

  run<T>(options: CallOptions | undefined, work: (job: GpuJob) => Promise<T>): Promise<T> {
    const { context } = this;
    return context.inTurn(async () => {
      const job = new GpuJob(context, options ?? {});
      job.checkAlive();
      context.pool.beginCall();
      context.encoder.beginCall();
      context.submissions.calls++;
      try {
        return await runToEnd(job, work);
      } finally {
        context.submissions.calls--;
        context.scratchBytes = job.peakScratchBytes;
        context.pool.endCall();
      }
    });
  }
}

/**
 * Lets a job call another operation, which would otherwise wait for the job to end. The inner call
 * has the job's signal, and stands for `share` of its remaining progress.
 */
export function nestedIn(job: GpuJob, share: number): GpuCaller {
  return {
    context: job.context,
    async run(_, work) {
      await job.flush();
      const inner = new GpuJob(job.context, job.optionsForPart(share));
      const result = await runToEnd(inner, work);
      job.noteScratch(inner.peakScratchBytes);
      return result;
    },
  };
}
