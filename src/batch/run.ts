// Runs a pipeline on many inputs. Jobs run side by side where that pays, and are reported in order.
import { resolve } from "node:path";
import type { TableColumns } from "../io/types.js";
import { isVicinalError } from "../core/errors.js";
import { packageVersion } from "../node/version.js";
import { Batch } from "../pipeline/batch.js";
import { misuse, PipelineError } from "../pipeline/errors.js";
import type { Files } from "../pipeline/files.js";
import type { JobPlan } from "../pipeline/job.js";
import { workOf } from "../pipeline/run.js";
import { foldsFrames } from "../pipeline/series.js";
import { type Rows, rowsOf } from "../pipeline/shared-table.js";
import type { CheckedStep } from "../pipeline/step.js";
import { Engines } from "./engines.js";
import { Executor, type InputSize, type JobContext, type OtherWork } from "./executor.js";
import type { Journal } from "./journal.js";
import type { Lanes } from "./lanes.js";
import { GPU_LANES, type Layout, layoutFor, type Resources } from "./layout.js";
import type { FinishedJob, Hint, JobRecord } from "./record.js";

/** A batch for other machines to run. */
export interface RemoteBatch {
  readonly batch: Batch;
  readonly pipeline: unknown;
  /** Where it keeps its state. If that exists, it is of the same batch. */
  readonly folder: string;
  /** Takes the jobs in order. */
  report(job: FinishedJob, index: number): Promise<void>;
}

export interface BatchSettings extends Resources {
  /** As data, since other processes check it for themselves. */
  readonly pipeline: unknown;
  readonly steps: readonly CheckedStep[];
  readonly inputs: readonly string[];
  readonly files: Files;
  readonly resume?: boolean;
  /** A further file that no output may replace. */
  readonly protected?: string;
  /** The pattern of a further table, and a job's row in it. */
  readonly summary?: { readonly path: string; rowOf(record: JobRecord): TableColumns };
  readonly work?: OtherWork;
  readonly divert?: JobContext["divert"];
  /** Some job may be diverted, so all must run on the calling thread. */
  staysHere?(hasOnlyFiles?: boolean): boolean;
  /** Runs the jobs in place of this machine. */
  runElsewhere?(remote: RemoteBatch): Promise<void>;
  readonly signal?: AbortSignal;
  /** Is called before a file is read that this thread is to work on. */
  onSize?(size: InputSize): void;
  onProgress?(index: number, fraction: number): void;
  onHint?(input: string, hint: Hint): void;
  onNotice?(text: string): void;
  onFinished(record: JobRecord, index: number): void | Promise<void>;
}

/** A job's place in its batch, and how many frames its input has. */
interface Place {
  readonly index: number;
  readonly frame: number;
  readonly frames: number;
}

/** How far the lanes may run ahead of a slow job, in turns. Their rows wait in memory. */
const TURNS_AHEAD = 6;

export class BatchRun {
  readonly engines: Engines;
  private batch!: Batch;
  private readonly executor: Executor;
  private readonly signal?: AbortSignal;
  private journal?: Journal;
  /** Processes that were started before the first file showed how many are needed. */
  private early?: Lanes;
  private lanes?: Promise<Lanes>;
  /** How many jobs may be begun and not yet reported. */
  private window = 1;
  private isLaidOut = false;
  /** The next job to begin. */
  private next: Place = { index: 0, frame: 0, frames: 1 };

  constructor(private readonly settings: BatchSettings) {
    const { steps, files, backend, threads, work } = settings;
    this.signal = settings.signal;
    this.engines = new Engines(backend, threads);
    this.executor = new Executor(steps, files, this.engines, work);
  }

  private advance(frames = this.next.frames): void {
    const { index, frame } = this.next;
    this.next =
      frame + 1 < frames
        ? { index, frame: frame + 1, frames }
        : { index: index + 1, frame: 0, frames: 1 };
  }

  private layoutFor(size: InputSize, jobs: number): Layout | undefined {
    const { steps, work, runElsewhere } = this.settings;
    if (work || runElsewhere || steps.some(foldsFrames)) return undefined;
    return layoutFor(workOf(steps), size, jobs, this.settings);
  }

  /** Checks the paths. The lanes that even the smallest images would need are started first. */
  private async plan(): Promise<void> {
    const { steps, inputs, files, summary, protected: further } = this.settings;
    const least = this.layoutFor({ kind: "grid", items: 1 }, inputs.length);
    if (least) this.early = new (await import("./lanes.js")).Lanes(least.lanes);
    this.batch = new Batch(steps, inputs, files, summary?.path);
    if (further) this.batch.protect([further]);
  }

  /** The first job that shows its size decides, taking the others to be like it. */
  private layOut(size: InputSize, jobs: number): void {
    const { settings } = this;
    if (this.isLaidOut || jobs < 2) return;
    this.isLaidOut = true;
    const layout = this.layoutFor(size, jobs);
    if (!layout || settings.staysHere?.(this.batch.guard.hasOnlyFiles))
      return void this.early?.stopSpare();
    const [{ pipeline }, jobsPerLane] = [settings, jobs / layout.lanes];
    this.lanes = import("./lanes.js").then(({ Lanes }) =>
      (this.early ?? new Lanes(0)).open({ ...layout, pipeline, jobsPerLane }, this.batch),
    );
    this.window =
      TURNS_AHEAD *
      (layout.lanes * layout.depth +
        (layout.backend === "cpu" ? 0 : GPU_LANES * layout.widths.gpu));
  }

  /** Gives undefined if the job's header has shown that the batch is to run in lanes. */
  private async performHere(
    plan: JobPlan,
    { index, frame, frames }: Place,
  ): Promise<FinishedJob | undefined> {
    const { settings, batch, signal, lanes } = this;
    const jobsLeft = lanes ? 1 : frames * (settings.inputs.length - index) - frame;
    // How many jobs there are is known only after an input's first frame.
    const isCounted = !batch.isEachFrame || frame > 0 || index > 0;
    const finished = await this.executor.perform(plan, {
      ...{ jobsLeft, signal, divert: settings.divert, isRecorded: !!this.journal },
      protect: (paths) => batch.protect(paths),
      planFrames: (input, count) => batch.planFrames(input, count),
      accepts: (size) => {
        if (isCounted) this.layOut(size, jobsLeft);
        if (this.lanes === lanes) settings.onSize?.(size);
        return this.lanes === lanes;
      },
      onProgress: (fraction) => settings.onProgress?.(index, fraction),
      onHint: (hint) => settings.onHint?.(plan.input, hint),
    });
    // With lanes, this thread gets only the jobs that are too large for one.
    if (this.lanes) await this.engines.dispose();
    return finished;
  }

  private async report(
    { record, rows }: FinishedJob,
    index: number,
    hasHinted: boolean,
  ): Promise<void> {
    const { summary, onHint, onFinished, files } = this.settings;
    const path = summary && this.batch.pathFor(summary.path, record.input);
    if (!hasHinted) for (const hint of record.hints) onHint?.(record.input, hint);
    const own: Rows[] = summary && this.journal ? [await rowsOf(path!, summary.rowOf(record))] : [];
    this.journal?.add({ record, rows: [...rows, ...own] });
    await onFinished(record, index);
    if (summary && !this.journal)
      await files.write(path!, { kind: "rows", batches: [summary.rowOf(record)] });
  }

  private async runJobs(): Promise<void> {
    const { batch, signal } = this;
    const reports: Promise<unknown>[] = [];
    try {
      while (this.next.index < batch.inputs.length) {
        signal?.throwIfAborted();
        const place = this.next;
        const plan = batch.plan(place.index, place.frame || undefined);
        const own = this.lanes ? undefined : await this.performHere(plan, place);
        const attempt = own ? Promise.resolve(own) : (await this.lanes!).perform(plan);
        const reported = (reports.at(-1) ?? Promise.resolve()).then(async () => {
          const early = await attempt;
          signal?.throwIfAborted();
          const finished = early ?? (await this.performHere(plan, place))!;
          await this.report(finished, place.index, !!own || !early);
          return finished.record.frames;
        });
        // An error is thrown when its turn comes.
        for (const promise of [attempt, reported]) promise.catch(() => {});
        reports.push(reported);
        if (plan.frame !== 0) this.advance();
        else this.advance((await attempt)?.record.frames ?? (await reported) ?? 1);
        if (reports.length >= this.window) await reports.shift();
      }
      await reports.at(-1);
      (await this.lanes)?.release();
    } finally {
      await (await this.lanes)?.stop();
      await Promise.allSettled(reports);
    }
  }

  private async openJournal(): Promise<void> {
    const { batch, settings } = this;
    const { pipeline, inputs, summary, resume, onNotice } = settings;
    const patterns = [...batch.writes.map(({ options }) => options.path as string), summary?.path];
    if (inputs.length === 1 && !batch.isEachFrame && !settings.runElsewhere) return;
    if (patterns[0] === undefined) return;
    const identity = JSON.stringify([packageVersion(), pipeline, resolve(), inputs, summary?.path]);
    const { Journal } = await import("./journal.js");
    this.journal = new Journal(resolve(batch.pathFor(patterns[0], inputs[0], 0)), identity);
    if (settings.runElsewhere) return;
    const finished: [JobRecord, number][] = [];
    const skip = (record: JobRecord): void => {
      if (record.frame === 0) batch.planFrames(record.input, record.frames ?? 1);
      batch.protect(Object.keys(record.sources));
      finished.push([record, this.next.index]);
      this.advance(record.frames);
    };
    // The journal holds no state of a fold, so none of its frames can be skipped.
    const folds = settings.steps.some(foldsFrames);
    this.journal.begin(resume && !folds ? skip : undefined);
    if (!resume) return;
    if (folds) return onNotice?.("starting from the first frame, since each needs the one before");
    onNotice?.(
      finished.length > 0
        ? `resuming: ${this.next.index} of ${inputs.length} inputs are finished`
        : "starting from the first input, since no unfinished batch has these options and unchanged inputs",
    );
    for (const [record, index] of finished) {
      for (const hint of record.hints) settings.onHint?.(record.input, hint);
      await settings.onFinished(record, index);
    }
  }

  private async runElsewhere(): Promise<void> {
    const { batch, journal, settings } = this;
    const fold = settings.steps.find(foldsFrames);
    if (fold) {
      throw misuse(
        (name) =>
          `each frame needs the one before, so workers cannot share them: leave out ${name("queue")}`,
        fold,
      );
    }
    if (!journal) {
      throw misuse(
        (name) =>
          `workers need a folder that they share: name an output, or give ${name("summary")}`,
      );
    }
    this.next = { ...this.next, index: batch.inputs.length };
    await settings.runElsewhere!({
      ...{ batch, pipeline: settings.pipeline, folder: journal.beginRemote(settings.resume) },
      report: (job, index) => this.report(job, index, false),
    });
  }

  /** The shared tables appear last, and only if no error has ended the batch. */
  async run(): Promise<void> {
    let canResume = false;
    try {
      await this.plan();
      await this.settings.files.together([...this.batch.tables], async () => {
        await this.openJournal();
        const stop = (): void => void this.lanes?.then((lanes) => lanes.stop());
        this.signal?.addEventListener("abort", stop);
        const running = this.settings.runElsewhere ? this.runElsewhere() : this.runJobs();
        await running.finally(() => this.signal?.removeEventListener("abort", stop));
        await this.journal?.writeTables();
      });
    } catch (error) {
      canResume =
        !(error instanceof PipelineError && error.isUsage) && this.next.index + this.next.frame > 1;
      const hasLostLane = isVicinalError(error) && error.code === "device-lost";
      if (this.signal?.aborted || hasLostLane) this.journal?.flush();
      throw this.signal?.aborted ? this.signal.reason : error;
    } finally {
      await Promise.all([
        this.journal?.close(canResume),
        this.engines.dispose(),
        this.early?.stopSpare(),
      ]);
    }
  }
}
