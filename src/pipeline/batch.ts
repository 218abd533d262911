// Runs a pipeline on each of its inputs, and on each of their frames. It names the files, keeps inputs
// from being overwritten, and gathers the tables that several jobs share.
import type { CloudFile } from "../io/cloud-types.js";
import type { GridFile, TableColumns } from "../io/types.js";
import { misuse } from "./errors.js";
import type { Files, Guard } from "./files.js";
import type { JobFiles, Output } from "./job-files.js";
import { endingOf, FORMATS, FRAME_PLACEHOLDER, NAME_PLACEHOLDERS, pathFor } from "./paths.js";
import type { CheckedStep } from "./step.js";

/** Gives all tables the same columns, with empty cells where one has no such column. */
function* mergeTables(tables: readonly TableColumns[]): Generator<TableColumns> {
  const widestFirst = tables.map((one) => Object.keys(one)).sort((a, b) => b.length - a.length);
  const names = [...new Set(widestFirst.flat())];
  for (const one of tables) {
    const empty = Array<string>(one.file.length).fill("");
    yield Object.fromEntries(names.map((name) => [name, one[name] ?? empty]));
  }
}

const pathOf = ({ options }: CheckedStep): string => options.path as string;

export class Batch {
  readonly isEachFrame: boolean;
  readonly guard: Guard;
  /** The tables that several jobs share, with the rows so far. */
  readonly tables = new Map<string, TableColumns[]>();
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
    this.writes = steps.filter(({ name }) => name === "write");
    this.reads = steps.flatMap(({ name, options: { path, initial } }) =>
      name === "write" ? [] : [path, initial].filter((one) => typeof one === "string"),
    );
    this.guard = files.guard();
    this.guard.addInputs(inputs);
    this.guard.addInputs(
      inputs.flatMap((input) => this.reads.map((pattern) => this.pathFor(pattern, input))),
    );
    for (const step of this.writes) this.planOutput(step);
    const summaries = [
      ...new Set(summary === undefined ? [] : inputs.map((input) => this.pathFor(summary, input))),
    ];
    this.guard.addOutputs(summaries);
    for (const path of summaries) this.tables.set(path, []);
  }

  pathFor(pattern: string, input: string, frame?: number): string {
    return pathFor(pattern, this.files.nameOf(input), frame);
  }

  /** Only a table may take the results of several inputs, or of several frames. */
  private planOutput(step: CheckedStep): void {
    const [pattern, isTable, { inputs }] = [pathOf(step), step.kind === "table", this];
    const namesFrame = pattern.includes(FRAME_PLACEHOLDER);
    if (this.isEachFrame && !isTable && !namesFrame) {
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
    this.guard.addOutputs(isTable ? [...counts.keys()] : each);
    for (const [path, count] of counts)
      if (isTable && (count > 1 || this.isEachFrame)) this.tables.set(path, []);
  }

  /** Checks the paths of all of an input's frames, before the first one is written. */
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

  /** The files that a job writes by itself. A folder of tiles is left to the call that writes it. */
  outputsOf({ input, frame }: Job): string[] {
    return this.writes
      .filter((step) => step.options.tileFormat === undefined)
      .map((step) => this.pathFor(pathOf(step), input, frame))
      .filter((path) => !this.tables.has(path));
  }

  /** The shared tables are written last. */
  run(visit: (job: Job) => Promise<void>): Promise<void> {
    return this.files.together([...this.tables.keys()], async () => {
      for (const [index, input] of this.inputs.entries()) {
        for (let frame = 0, frames = 1; frame < frames; frame++) {
          const job = new Job(this, index, input, this.isEachFrame ? frame : undefined);
          await visit(job);
          frames = job.frames ?? frames;
        }
      }
      for (const [path, tables] of this.tables) {
        if (tables.length > 0)
          await this.files.write(path, { kind: "rows", batches: mergeTables(tables) });
      }
    });
  }
}

/** One input, or one frame of it. */
export class Job {
  /** How many frames the input has, once that is known, if each gets a job. */
  frames?: number;
  outputs: string[] = [];

  constructor(
    private readonly batch: Batch,
    readonly index: number,
    readonly input: string,
    readonly frame: number | undefined,
  ) {}

  readonly pathOf = (pattern: string | undefined): string =>
    pattern === undefined ? this.input : this.batch.pathFor(pattern, this.input, this.frame);

  /** Runs `work`, and then makes the writes that it has asked for: all of them or none. */
  async perform<Result>(files: Files, work: (files: JobFiles) => Promise<Result>): Promise<Result> {
    const { batch, input, frame, pathOf } = this;
    const writes: [string, Output][] = [];
    // A file that was named is protected already. Slices and detached data are known only now.
    const opened = <File extends GridFile | CloudFile>(file: File): File => (
      batch.guard.addInputs(file.meta.files ?? []),
      file
    );
    const withSource = (columns: TableColumns): TableColumns => {
      const { length } = Object.values(columns)[0];
      return {
        file: Array<string>(length).fill(input),
        ...(frame !== undefined && { frame: new Uint32Array(length).fill(frame) }),
        ...columns,
      };
    };
    const result = await files.together(batch.outputsOf(this), async () => {
      const done = await work({
        pathOf,
        readGrid: async (pattern, options) => {
          const isEach = options.frame === "all";
          const file = opened(
            await files.readGrid(pathOf(pattern), {
              ...options,
              frame: isEach ? frame : (options.frame as number),
            }),
          );
          if (isEach && this.frames === undefined) {
            this.frames = file.meta.frames ?? 1;
            if (frame === 0) batch.planFrames(input, this.frames);
          }
          return file;
        },
        readCloud: async (pattern, options) =>
          opened(await files.readCloud(pathOf(pattern), options)),
        readMatrix: (pattern) => files.readMatrix(pathOf(pattern)),
        write: (pattern, output) => void writes.push([pathOf(pattern), output]),
      });
      for (const [path, output] of writes) {
        if (output.kind !== "table") await files.write(path, output);
        else if (!batch.tables.has(path))
          await files.write(path, { kind: "rows", batches: [withSource(output.columns)] });
      }
      return done;
    });
    for (const [path, output] of writes)
      if (output.kind === "table") batch.tables.get(path)?.push(withSource(output.columns));
    this.outputs = batch.writes.map(({ options }) => pathOf(options.path as string));
    return result;
  }
}
