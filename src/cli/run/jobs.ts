// Runs a pipeline on each of a command's inputs, with one engine start, and reports on each.
import { cellsIn } from "../../core/boxes.js";
import { VicinalError, type Wording } from "../../core/errors.js";
import type { ReadOptions, TableColumns } from "../../io/types.js";
import { Batch, Job } from "../../pipeline/batch.js";
import { type Environment, workspaceOf } from "../../pipeline/environment.js";
import { PipelineError } from "../../pipeline/errors.js";
import type { Files } from "../../pipeline/files.js";
import { defaultFiles } from "../../pipeline/files.node.js";
import { toJson } from "../../pipeline/option-text.js";
import { StepRunner, workOf } from "../../pipeline/run.js";
import type { CheckedStep, StepReport } from "../../pipeline/step.js";
import { EXIT, isRefusal, printable, printFailure } from "../failure.js";
import { Engines } from "./backend.js";
import { loadChunked, machineOptions, needsChunks } from "./chunks.js";
import type { RunFlags } from "../../presets/run-flags.js";
import { interruption, withOrderlyExit } from "./interruption.js";
import { Progress } from "./progress.js";

export interface Task {
  readonly steps: readonly CheckedStep[];
  readonly inputs: readonly string[];
  readonly flags: RunFlags;
  readonly mayUseChunks: boolean;
  /** A message or a hint in the command's own terms. */
  word(text: VicinalError | Wording): string;
  /** What is done with each input, in place of the steps. */
  readonly work?: (environment: Environment) => Promise<Required<StepReport>>;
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

/** What a job has used and said so far. */
interface Trace {
  backend: string;
  /** Each is printed once, though the job may be tried twice. */
  readonly hints: Set<string>;
  gpu: "unused" | "used" | "failed";
}

class Jobs {
  private readonly files = withOrderlyExit(defaultFiles);
  private readonly batch: Batch;
  private readonly progress: Progress;
  private readonly engines: Engines;

  constructor(private readonly task: Task) {
    const { steps, inputs, flags } = task;
    this.batch = new Batch(steps, inputs, this.files, flags.summary);
    this.engines = new Engines(flags);
    this.progress = new Progress(inputs.length, !flags.quiet);
  }

  async runAll(): Promise<void> {
    try {
      await this.batch.run((job) => this.runOne(job));
    } finally {
      this.progress.stop();
      await this.engines.dispose();
    }
  }

  private print(stream: NodeJS.WriteStream, line: string): void {
    this.progress.clearLine();
    stream.write(`${printable(line)}\n`);
  }

  private hint({ input }: Job, { hints }: Trace, wording: Wording, path = input): void {
    const text = this.task.word(wording);
    const own = path === input ? text : `${path}: ${text}`;
    if (!this.task.flags.quiet && !hints.has(own))
      this.print(process.stderr, `hint: ${path}: ${text}`);
    hints.add(own);
  }

  private inMemory(job: Job, trace: Trace): Promise<Required<StepReport>> {
    const { files, engines, task } = this;
    const { threads } = task.flags;
    const jobsLeft = task.inputs.length - job.index;
    const progressFrom = (start: number, end: number) => (fraction: number) =>
      this.progress.update(job.index, job.input, start + (end - start) * fraction);
    // The GPU opens while the rest of the file is read.
    const reading = (sizeOf: (shape: number[]) => number): ReadOptions => ({
      threads,
      onProgress: progressFrom(0, 0.3),
      onHeader: ({ shape }) => engines.prepare(workOf(task.steps), sizeOf(shape), jobsLeft),
    });
    const tuned: Files = {
      ...files,
      readGrid: (path, options) =>
        files.readGrid(path, { ...options, ...reading(cellsIn), shared: true }),
      readCloud: (path, options) =>
        files.readCloud(path, { ...options, ...reading(([points]) => points) }),
      write(path, output) {
        if (output.kind === "grid")
          return files.write(path, {
            ...output,
            options: { ...output.options, threads, onProgress: progressFrom(0.7, 1) },
          });
        return files.write(
          path,
          output.kind === "cloud" ? { ...output, options: { ...output.options, threads } } : output,
        );
      },
    };
    const workspace: Environment["workspace"] = async (work, size) => {
      const engine = await (trace.gpu === "failed"
        ? engines.onCpu()
        : engines.choose(work, size, jobsLeft));
      trace.backend = engine.info.backend;
      if (trace.backend === "gpu") trace.gpu = "used";
      return workspaceOf(engine);
    };
    return job.perform(tuned, (own) => {
      const environment: Environment = {
        ...own,
        workspace,
        onProgress: progressFrom(0.3, 0.7),
        hint: (...hint) => this.hint(job, trace, ...hint),
      };
      return task.work?.(environment) ?? new StepRunner().run(task.steps, environment);
    });
  }

  private async inChunks(job: Job, trace: Trace): Promise<Required<StepReport>> {
    const { steps, flags } = this.task;
    await this.engines.checkNamed();
    const { runInChunks, storeFiles } = await loadChunked(flags);
    const { signal, release } = interruption();
    const hint: Environment["hint"] = (...text) => this.hint(job, trace, ...text);
    const onProgress = (fraction: number): void =>
      this.progress.updateLong(job.index, job.input, fraction);
    const settings = {
      ...machineOptions(flags),
      queue: flags.queue,
      chunks: flags.chunks,
      scratch: flags.scratch && job.pathOf(flags.scratch),
    };
    trace.backend = flags.queue ? "queue" : settings.backend!;
    try {
      return await job.perform(storeFiles(this.files), (own) =>
        runInChunks(steps, { ...own, signal, onProgress, hint }, settings).finally(release),
      );
    } catch (error) {
      if (!signal.aborted) throw error;
      if (flags.scratch ?? this.batch.writes.some(({ kind }) => kind !== "table"))
        hint("interrupted: the same command resumes");
      return process.exit(EXIT.interrupted);
    } finally {
      release();
    }
  }

  /** Under `auto`, what fails on the GPU starts over on the CPU. Nothing has been written by then. */
  private async attempt(job: Job, trace: Trace): Promise<Required<StepReport>> {
    const { steps, flags, mayUseChunks } = this.task;
    if (mayUseChunks && (await needsChunks(steps, job, flags))) return this.inChunks(job, trace);
    try {
      return await this.inMemory(job, trace);
    } catch (error) {
      if (trace.gpu !== "used" || !(await this.engines.retreatsAfter(error))) throw error;
      trace.gpu = "failed";
      this.hint(
        job,
        trace,
        `starting over on the CPU, since the GPU said: ${isRefusal(error) ? this.task.word(error) : String(error)}`,
      );
      return this.inMemory(job, trace);
    }
  }

  private async runOne(job: Job): Promise<void> {
    const [{ input, frame }, { flags }, start] = [job, this.task, performance.now()];
    const trace: Trace = { backend: "cpu", hints: new Set(), gpu: "unused" };
    const report = (facts: object, forJson?: object): void => {
      const [seconds, hints] = [Math.round(performance.now() - start) / 1000, [...trace.hints]];
      const row = summaryRow({
        file: input,
        frame,
        ...facts,
        hints: hints.length > 0 ? hints.join("; ") : undefined,
      });
      if (flags.summary) this.batch.tables.get(this.batch.pathFor(flags.summary, input))!.push(row);
      if (flags.json)
        this.print(
          process.stdout,
          toJson({
            input,
            frame,
            backend: trace.backend,
            seconds,
            ...facts,
            ...forJson,
            hints,
            outputs: job.outputs,
          }),
        );
    };
    this.progress.update(job.index, input, 0);
    try {
      const { facts, summary, details } = await this.attempt(job, trace);
      report(facts);
      const title = frame === undefined ? input : `${input}, frame ${frame}`;
      const written = job.outputs.length > 0 ? ` -> ${job.outputs.join(", ")}` : "";
      const lines = flags.quiet ? details : [`${title}: ${summary}${written}`, ...details];
      for (const line of flags.json ? [] : lines) this.print(process.stdout, line);
    } catch (error) {
      if (!isRefusal(error) || (error instanceof PipelineError && error.isUsage)) throw error;
      // A missing GPU ends the run, and so is reported once.
      await this.engines.checkNamed();
      process.exitCode = EXIT.failed;
      this.progress.clearLine();
      const message = this.task.word(error);
      printFailure(message.includes(input) ? message : `${input}: ${message}`);
      report({ error: message }, { code: error.code });
    }
  }
}

/** An input that fails is reported, and the rest go on. */
export function runJobs(task: Task): Promise<void> {
  return new Jobs(task).runAll();
}
