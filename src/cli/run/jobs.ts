// Runs a pipeline on each of a command's inputs, and reports on each.
import { availableParallelism } from "node:os";
import type { OtherWork, Trace } from "../../batch/executor.js";
import { errorOf, type Hint, type JobRecord } from "../../batch/record.js";
import { BatchRun, type RemoteBatch } from "../../batch/run.js";
import type { VicinalError, Wording } from "../../core/errors.js";
import { shareLoops } from "../../cpu/loops.js";
import type { TableColumns } from "../../io/types.js";
import { defaultFiles } from "../../pipeline/files.node.js";
import type { Job } from "../../pipeline/job.js";
import { toJson } from "../../pipeline/option-text.js";
import type { CheckedStep, StepReport } from "../../pipeline/step.js";
import { firstGiven } from "../../presets/flags.js";
import type { RunFlags } from "../../presets/run-flags.js";
import { EXIT, UsageError } from "../failure.js";
import { budgetOf, loadChunked, machineOptions, mayNeedChunks, needsChunks } from "./chunks.js";
import { interruption, withOrderlyExit } from "./interruption.js";
import { Lines } from "./lines.js";
import { Progress } from "./progress.js";

export interface Task {
  readonly pipeline: unknown;
  readonly pipelineFile?: string;
  readonly steps: readonly CheckedStep[];
  readonly inputs: readonly string[];
  readonly flags: RunFlags;
  readonly mayUseChunks: boolean;
  /** A message or a hint in the command's own terms. */
  word(text: VicinalError | Wording): string;
  readonly work?: OtherWork;
}

/** The facts of `--json`, with the numbers of a list between spaces. */
function summaryRow(facts: Record<string, unknown>): TableColumns {
  const given = Object.entries(facts).filter(([, value]) => value !== undefined);
  return Object.fromEntries(
    given.map(([name, value]) => [
      name,
      [typeof value === "number" ? value : [value].flat(2).join(" ")],
    ]),
  );
}

class Jobs {
  private readonly run: BatchRun;
  private readonly progress: Progress;
  private readonly isBatch: boolean;
  /** A lone job is better stopped by the signal's default, which also ends a computation that never yields. */
  private readonly stop?: ReturnType<typeof interruption>;
  private readonly lines = new Lines(() => this.progress.clearLine());
  private index = 0;

  constructor(private readonly task: Task) {
    const { pipeline, steps, inputs, flags, mayUseChunks, work } = task;
    const { backend = "auto", threads = availableParallelism(), resume, summary, quiet } = flags;
    this.isBatch = inputs.length > 1 || steps.some(({ options }) => options.frame === "all");
    const staysHere = (hasOnlyFiles?: boolean): boolean =>
      mayUseChunks && mayNeedChunks(steps, inputs, hasOnlyFiles);
    const idle = this.isBatch || mayUseChunks ? undefined : firstGiven(flags, ["queue", "memory"]);
    if (idle) throw new UsageError(`${idle} is for several inputs or frames: leave it out`);
    const isQueued = flags.queue !== undefined && this.isBatch && !staysHere();
    this.stop = this.isBatch ? interruption() : undefined;
    this.run = new BatchRun({
      ...{ pipeline, steps, inputs, work, backend, threads, resume, signal: this.stop?.signal },
      memory: budgetOf(flags),
      files: this.isBatch ? defaultFiles : withOrderlyExit(defaultFiles),
      summary:
        summary === undefined
          ? undefined
          : { path: summary, rowOf: (record) => this.rowOf(record) },
      divert: mayUseChunks ? (job, trace) => this.inChunks(job, trace) : undefined,
      staysHere,
      onSize: ({ kind, items }) => shareLoops(threads, kind === "cloud" ? items : 0),
      runElsewhere: isQueued ? (remote) => this.onQueue(remote) : undefined,
      protected: task.pipelineFile,
      onProgress: (index, fraction) =>
        this.progress.update((this.index = index), inputs[index], fraction),
      onHint: (input, hint) =>
        quiet || this.lines.printError(`hint: ${hint.path ?? input}: ${this.textOf(hint)}`),
      onNotice: (text) => quiet || this.lines.printError(`hint: ${text}`),
      onFinished: (record, index) => this.report(record, index),
    });
    this.progress = new Progress(inputs.length, !quiet);
  }

  async runAll(): Promise<void> {
    try {
      await this.run.run();
    } catch (error) {
      if (!this.stop?.signal.aborted) throw error;
      if (!this.task.flags.quiet && !this.task.work)
        this.lines.printError("hint: interrupted: add --resume to go on from here");
      process.exitCode = EXIT.interrupted;
    } finally {
      this.lines.flush();
      this.stop?.release();
      this.progress.stop();
    }
  }

  private textOf({ text }: Hint): string {
    return this.task.word(errorOf(text) as VicinalError);
  }

  private async onQueue(remote: RemoteBatch): Promise<void> {
    const { inputs, flags } = this.task;
    const idle = firstGiven(flags, ["chunks", "workers", "scratch"]);
    if (idle) throw new UsageError(`${idle} is for Zarr and tiles: leave it out`);
    const { runOnQueue } = await import("../../chunked/batch/calls.js");
    await runOnQueue(remote, {
      ...{ queue: flags.queue, signal: this.stop!.signal },
      onNotice: (text) => flags.quiet || this.lines.printError(`hint: ${text}`),
      onProgress: (fraction) => {
        const index = Math.min(Math.floor(fraction * inputs.length), inputs.length - 1);
        this.progress.update(index, inputs[index], 0);
      },
    });
  }

  private async inChunks(job: Job, trace: Trace): Promise<Required<StepReport> | undefined> {
    const { steps, flags } = this.task;
    if (!(await needsChunks(steps, job, flags, this.isBatch))) return undefined;
    await this.run.engines.checkNamed();
    const { runInChunks, storeFiles } = await loadChunked();
    const { signal, release } = interruption();
    const onProgress = (fraction: number): void =>
      this.progress.updateLong(this.index, job.plan.input, fraction);
    const settings = {
      ...machineOptions(flags),
      queue: flags.queue,
      chunks: flags.chunks,
      scratch: flags.scratch && job.pathOf(flags.scratch),
    };
    trace.backend = flags.queue ? "queue" : settings.backend!;
    try {
      return await job.perform(storeFiles(withOrderlyExit(defaultFiles)), (own) =>
        runInChunks(steps, { ...own, signal, onProgress, hint: trace.hint }, settings).finally(
          release,
        ),
      );
    } catch (error) {
      if (!signal.aborted || this.isBatch) throw error;
      if (flags.scratch ?? steps.some(({ name, kind }) => name === "write" && kind !== "table"))
        trace.hint("interrupted: the same command resumes");
      return process.exit(EXIT.interrupted);
    } finally {
      release();
    }
  }

  private factsOf({ report, failure }: JobRecord): Record<string, unknown> {
    return report?.facts ?? { error: this.task.word(errorOf(failure!) as VicinalError) };
  }

  private hintsOf({ hints }: JobRecord): string[] {
    return hints.map((hint) => (hint.path ? `${hint.path}: ` : "") + this.textOf(hint));
  }

  private rowOf(record: JobRecord): TableColumns {
    const hints = this.hintsOf(record).join("; ") || undefined;
    return summaryRow({ file: record.input, frame: record.frame, ...this.factsOf(record), hints });
  }

  private report(record: JobRecord, index: number): void {
    const { input, frame, backend, seconds, report, failure, outputs } = record;
    const [{ json, quiet }, facts] = [this.task.flags, this.factsOf(record)];
    this.progress.update(index, input, frame === undefined ? 1 : 0);
    // A check, such as that of a tolerance, fails the run though its job has written all its files.
    if (facts.passed === false) process.exitCode = EXIT.failed;
    if (failure) {
      process.exitCode = EXIT.failed;
      const message = facts.error as string;
      this.lines.printFailure(message.includes(input) ? message : `${input}: ${message}`);
    }
    if (json) {
      const rest = { code: failure?.code, hints: this.hintsOf(record), outputs };
      this.lines.print(toJson({ input, frame, backend, seconds, ...facts, ...rest }));
    } else if (report) {
      const title = frame === undefined ? input : `${input}, frame ${frame}`;
      const written = outputs.length > 0 ? ` -> ${outputs.join(", ")}` : "";
      if (!quiet) this.lines.print(`${title}: ${report.summary}${written}`);
      for (const line of report.details) this.lines.print(line);
    }
  }
}

/** An input that fails is reported, and the rest go on. */
export function runJobs(task: Task): Promise<void> {
  return new Jobs(task).runAll();
}
