// Runs jobs one at a time on the calling thread, with one engine start.
import { stat } from "node:fs/promises";
import { resolve } from "node:path";
import { cellsIn } from "../core/boxes.js";
import { isVicinalError } from "../core/errors.js";
import { formatOf } from "../io/formats.js";
import type { ReadOptions } from "../io/types.js";
import { type Environment, isHandle, workspaceOf } from "../pipeline/environment.js";
import { PipelineError, worded } from "../pipeline/errors.js";
import type { Files } from "../pipeline/files.js";
import { Job, type JobPlan, type Protection } from "../pipeline/job.js";
import { StepRunner, workOf } from "../pipeline/run.js";
import type { CheckedStep, StepReport } from "../pipeline/step.js";
import type { Engines } from "./engines.js";
import { failureOf, type FinishedJob, type Hint, hintOf, stampOf } from "./record.js";

/** The first file that a job reads, as far as its header or its length tells. */
export interface InputSize {
  readonly kind: "grid" | "cloud";
  readonly items: number;
}

/** The header of these clouds gives their size. That of any other is judged from its length. */
const COUNTED_FORMATS = new Set<string | undefined>(["las", "laz", "ply", "pcd"]);
/** As in a KITTI sweep. Text takes more, so its size is overestimated. */
const LEAST_POINT_BYTES = 16;

export interface JobContext extends Protection {
  /** This job and those that follow it on this thread. */
  readonly jobsLeft: number;
  /** A journal keeps its record, which must then tell whether its files have changed. */
  readonly isRecorded: boolean;
  readonly signal?: AbortSignal;
  /** Is asked before a file's data takes any memory. A job that is not accepted ends there, without a record. */
  accepts(size: InputSize): boolean;
  onProgress?(fraction: number): void;
  onHint?(hint: Hint): void;
  /** Gets each grid on the host that the job has read or computed. Nothing uses it once the job has ended. */
  onGrid?(data: ArrayBufferView): void;
  /** Does the job in another way than in memory, or gives undefined. */
  divert?(job: Job, trace: Trace): Promise<Required<StepReport> | undefined>;
}

/** What a job has used and said so far. */
export interface Trace extends Pick<Environment, "hint"> {
  backend: string;
}

/** What is done with each input, in place of the steps. */
export type OtherWork = (environment: Environment) => Promise<Required<StepReport>>;

export class Executor {
  /** The frames of one input share its stamp, since that of a folder takes a walk through it. */
  private stamped?: { input: string; stamp: string };

  constructor(
    private readonly steps: readonly CheckedStep[],
    private readonly files: Files,
    readonly engines: Engines,
    private readonly work?: OtherWork,
  ) {}

  private filesFor(context: JobContext): Files {
    const { files, engines, steps } = this;
    const { signal } = context;
    const announce = (size: InputSize): void => {
      signal?.throwIfAborted();
      if (!context.accepts(size)) throw new RangeError("the job is to run elsewhere");
    };
    const reading = (kind: InputSize["kind"]): ReadOptions => ({
      threads: engines.threads,
      onProgress: share(context, 0, 0.3),
      onHeader({ shape }) {
        const items = kind === "grid" ? cellsIn(shape) : shape[0];
        announce({ kind, items });
        // The GPU opens while the rest of the file is read.
        engines.prepare(workOf(steps), items, context.jobsLeft);
      },
    });
    return {
      ...files,
      async readGrid(path, options) {
        const shared = engines.threads > 1;
        const file = await files.readGrid(path, { ...options, ...reading("grid"), shared });
        context.onGrid?.(file.data);
        return file;
      },
      async readCloud(path, options) {
        const format = formatOf(options.format ? `.${options.format}` : path);
        if (!COUNTED_FORMATS.has(format?.name)) {
          // The reader reports a file that cannot be opened.
          const found = await stat(path).catch(() => undefined);
          if (found) announce({ kind: "cloud", items: Math.ceil(found.size / LEAST_POINT_BYTES) });
        }
        return files.readCloud(path, { ...options, ...reading("cloud") });
      },
      write(path, output) {
        const onProgress = share(context, 0.7, 1);
        const own =
          output.kind === "grid"
            ? { ...output, options: { ...output.options, onProgress } }
            : output;
        return files.write(path, own, engines.threads);
      },
    };
  }

  private inMemory(
    job: Job,
    trace: Trace,
    context: JobContext,
    choose: Engines["choose"],
  ): Promise<Required<StepReport>> {
    const workspace: Environment["workspace"] = async (work, size) => {
      const engine = await choose(work, size, context.jobsLeft);
      trace.backend = engine.info.backend;
      const own = workspaceOf(engine);
      return {
        ...own,
        free: (pixels) => (isHandle(pixels) ? own.free(pixels) : context.onGrid?.(pixels.data)),
      };
    };
    return job.perform(this.filesFor(context), (own) => {
      const [{ signal }, onProgress] = [context, share(context, 0.3, 0.7)];
      const environment: Environment = { ...own, workspace, signal, onProgress, hint: trace.hint };
      return this.work?.(environment) ?? new StepRunner().run(this.steps, environment);
    });
  }

  /** Under `auto`, what fails on the GPU starts over on the CPU. Nothing has been written by then. */
  private async attempt(
    job: Job,
    trace: Trace,
    context: JobContext,
  ): Promise<Required<StepReport>> {
    const { engines } = this;
    const diverted = await context.divert?.(job, trace);
    if (diverted) return diverted;
    try {
      return await this.inMemory(job, trace, context, (...task) => engines.choose(...task));
    } catch (error) {
      context.signal?.throwIfAborted();
      if (trace.backend !== "gpu" || !(await engines.retreatsAfter(error))) throw error;
      const fault = error instanceof PipelineError ? error.fault : error;
      trace.hint(
        (name) =>
          `starting over on the CPU, since the GPU said: ${isVicinalError(fault) ? worded(fault, name) : String(fault)}`,
      );
      return this.inMemory(job, trace, context, () => engines.onCpu());
    }
  }

  /** Bad input gives a record with a failure. Wrong usage, a missing GPU and a bug end the whole batch. */
  async perform(plan: JobPlan, context: JobContext): Promise<FinishedJob | undefined> {
    let isAccepted = true;
    const accepts: JobContext["accepts"] = (size) => (isAccepted &&= context.accepts(size));
    try {
      const finished = await this.record(plan, { ...context, accepts });
      return isAccepted ? finished : undefined;
    } catch (error) {
      if (isAccepted) throw error;
    }
  }

  private async record(plan: JobPlan, context: JobContext): Promise<FinishedJob> {
    const { input, frame } = plan;
    const stampFor = (path: string): string => (context.isRecorded ? stampOf(path) : "");
    const start = performance.now();
    if (!frame || this.stamped?.input !== input) this.stamped = { input, stamp: stampFor(input) };
    const { stamp } = this.stamped;
    const job = new Job(this.steps, plan, this.files, context);
    const hints = new Map<string, Hint>();
    const trace: Trace = {
      backend: "cpu",
      hint(wording, path) {
        const hint = hintOf(wording, path === input ? undefined : path);
        // Each is given once, though the job may be tried twice.
        const key = `${hint.path}: ${hint.text.message}`;
        if (!hints.has(key)) context.onHint?.(hint);
        hints.set(key, hint);
      },
    };
    const outcome = await this.attempt(job, trace, context).then(
      ({ facts, summary, details }) => ({ report: { facts, summary, details } }),
      async (error: unknown) => {
        if (!isVicinalError(error) || (error instanceof PipelineError && error.isUsage))
          throw error;
        await this.engines.checkNamed();
        return { failure: failureOf(error) };
      },
    );
    for (const own of [input, resolve(input)]) job.sources.delete(own);
    const stamps = Array.from(job.sources, (path) => [path, stampFor(path)] as const);
    const record = {
      ...{ input, frame, frames: job.frames, backend: trace.backend, ...outcome },
      ...{ hints: [...hints.values()], outputs: job.outputs },
      seconds: Math.round(performance.now() - start) / 1000,
      sources: { ...Object.fromEntries(stamps), [input]: stamp },
    };
    return { record, rows: job.rows };
  }
}

function share({ onProgress }: JobContext, start: number, end: number): JobContext["onProgress"] {
  return onProgress && ((fraction) => onProgress(start + (end - start) * fraction));
}
