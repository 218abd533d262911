// Plans a pipeline's jobs on its inputs and their frames. It names the files, keeps inputs from being
// overwritten, and finds the tables that several jobs share.
import { misuse } from "./errors.js";
import type { Files, Guard } from "./files.js";
import { Job, type JobPlan, type Protection } from "./job.js";
import { endingOf, FORMATS, FRAME_PLACEHOLDER, NAME_PLACEHOLDERS, pathFor } from "./paths.js";
import { foldsFrames, writesSeries } from "./series.js";
import { mergedTable, type Rows } from "./shared-table.js";
import type { CheckedStep } from "./step.js";

const pathOf = ({ options }: CheckedStep): string => options.path as string;

export class Batch implements Protection {
  readonly isEachFrame: boolean;
  readonly guard: Guard;
  /** The paths of the tables that several jobs share. */
  readonly tables = new Set<string>();
  readonly writes: CheckedStep[];
  private readonly reads: string[];

  /** `summary` is the pattern of a further table, to which the caller adds rows. */
  constructor(
    readonly steps: readonly CheckedStep[],
    readonly inputs: readonly string[],
    readonly files: Files,
    summary?: string,
  ) {
    this.isEachFrame = steps.some(
      ({ name, options }) => name === "read" && options.frame === "all",
    );
    const fold = steps.find(foldsFrames);
    if (fold && !this.isEachFrame) {
      throw misuse(
        (name) =>
          `this follows one input over time: give ${name("frame")} all, and for a folder of frames ${name("axes")} tyx`,
        fold,
      );
    }
    this.writes = steps.filter(({ name }) => name === "write");
    this.reads = steps.flatMap(({ name, options: { path, initial } }) =>
      name === "write" ? [] : [path, initial].filter((one) => typeof one === "string"),
    );
    this.guard = files.guard();
    this.guard.addInputs(inputs.flatMap((input) => this.sourcesOf(input)));
    for (const step of this.writes) this.planOutput(step);
    const summaries = [
      ...new Set(summary === undefined ? [] : inputs.map((input) => this.pathFor(summary, input))),
    ];
    this.guard.addOutputs(summaries);
    for (const path of summaries) this.tables.add(path);
  }

  pathFor(pattern: string, input: string, frame?: number): string {
    return pattern.includes("{") ? pathFor(pattern, this.files.nameOf(input), frame) : pattern;
  }

  /** The input, and the other files that its job names for reading. */
  sourcesOf(input: string): string[] {
    return [input, ...this.reads.map((pattern) => this.pathFor(pattern, input))];
  }

  /** All files that its job names. */
  pathsOf(input: string): string[] {
    return [
      ...this.sourcesOf(input),
      ...this.writes.map((step) => this.pathFor(pathOf(step), input)),
    ];
  }

  /** Only a table may take the results of several inputs, or of several frames. */
  private planOutput(step: CheckedStep): void {
    const [pattern, isTable, { inputs }] = [pathOf(step), step.kind === "table", this];
    const namesFrame = pattern.includes(FRAME_PLACEHOLDER);
    if (this.isEachFrame && !isTable && !namesFrame && !writesSeries(step)) {
      throw misuse(
        (name) => `${name("path")} names one file for all frames: put ${FRAME_PLACEHOLDER} in it`,
        step,
      );
    }
    if (inputs.length > 1 && !isTable && !pattern.match(NAME_PLACEHOLDERS)) {
      const slices =
        FORMATS[step.kind] === FORMATS.grid
          ? ", or name their folder if they are slices of one volume"
          : "";
      throw misuse(
        (name) =>
          `${name("path")} names one file for ${inputs.length} inputs: put {name} in it, as in "out/{name}${endingOf(pattern)}"${slices}`,
        step,
      );
    }
    const each = inputs.map((input) => this.pathFor(pattern, input));
    if (this.isEachFrame && namesFrame) return;
    const counts = new Map<string, number>();
    for (const path of each) counts.set(path, (counts.get(path) ?? 0) + 1);
    if (!isTable && counts.size < each.length) {
      const path = each.find((one) => counts.get(one)! > 1)!;
      const [one, other] = inputs.filter((_, at) => each[at] === path);
      throw misuse(
        `the results of ${one} and ${other} would both be written to ${path}: rename one, or run them apart`,
      );
    }
    this.guard.addOutputs(isTable ? [...counts.keys()] : each);
    for (const [path, count] of counts)
      if (isTable && (count > 1 || this.isEachFrame)) this.tables.add(path);
  }

  planFrames(input: string, count: number): void {
    const forFrames = (patterns: readonly string[]): string[] =>
      patterns
        .filter((pattern) => pattern.includes(FRAME_PLACEHOLDER))
        .flatMap((pattern) =>
          Array.from({ length: count }, (_, frame) => this.pathFor(pattern, input, frame)),
        );
    this.guard.addInputs(forFrames(this.reads));
    this.guard.addOutputs(forFrames(this.writes.map(pathOf)));
  }

  /** Without `frame`, the job is the input's first. */
  plan(index: number, frame = this.isEachFrame ? 0 : undefined): JobPlan {
    const input = this.inputs[index];
    const paths = this.writes.map((step) => this.pathFor(pathOf(step), input, frame));
    return { input, frame, shared: paths.filter((path) => this.tables.has(path)) };
  }

  protect(paths: readonly string[]): void {
    this.guard.addInputs(paths);
  }

  /** Runs the jobs one after another, and holds the shared tables in memory until all are done. */
  run(visit: (job: Job) => Promise<void>): Promise<void> {
    const { steps, files, tables } = this;
    return files.together([...tables], async () => {
      const rows: Rows[] = [];
      for (const index of this.inputs.keys()) {
        for (let frame = 0, frames = 1; frame < frames; frame++) {
          const job = new Job(steps, this.plan(index, frame || undefined), files, this);
          await visit(job);
          rows.push(...job.rows);
          frames = job.frames ?? frames;
        }
      }
      for (const path of tables) {
        const own = rows.filter((one) => one.path === path);
        const headers = own.map(({ header }) => header);
        await files.write(path, { kind: "bytes", parts: await mergedTable(path, headers, own) });
      }
    });
  }
}
