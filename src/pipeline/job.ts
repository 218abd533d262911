// One input of a batch, or one frame of it: what it reads, and what it writes.
import { invalid, isVicinalError } from "../core/errors.js";
import type { CloudFile } from "../io/cloud-types.js";
import type { GridFile, ReadGridOptions, TableColumns } from "../io/types.js";
import type { Files } from "./files.js";
import type { JobFiles, Output, Series } from "./job-files.js";
import { FRAME_PLACEHOLDER, pathFor } from "./paths.js";
import { writesSeries } from "./series.js";
import { type Rows, rowsOf } from "./shared-table.js";
import type { CheckedStep } from "./step.js";
import { counted } from "./text.js";

/** It is plain data, so that any thread can run the job. */
export interface JobPlan {
  readonly input: string;
  readonly frame?: number;
  /** The tables that it shares with other jobs. */
  readonly shared: readonly string[];
}

/** Refuses a job whose files clash with those of its batch. */
export interface Protection {
  /** For files that no path has named, such as slices and detached data. */
  protect(paths: readonly string[]): void | Promise<void>;
  /** Checks the paths of all of an input's frames, before the first one is written. */
  planFrames(input: string, count: number): void | Promise<void>;
}

/** The states of each step that folds frames. They last as long as its pipeline, and start anew with each input. */
const statesByStep = new WeakMap<object, Series["states"]>();

/** For each pipeline, the files of a whole series as its last good frame has left them. */
const seriesWrites = new WeakMap<object, [string, Output][]>();

export class Job {
  /** How many frames the input has, once that is known, if each gets a job. */
  frames?: number;
  /** The files that it has read, or has tried to. */
  readonly sources = new Set<string>();
  outputs: string[] = [];
  /** Its part of the shared tables. */
  rows: Rows[] = [];
  private firstSeries?: { path: string; frames: number };

  constructor(
    private readonly steps: readonly CheckedStep[],
    readonly plan: JobPlan,
    private readonly names: Pick<Files, "nameOf">,
    private readonly protection: Protection,
  ) {}

  readonly pathOf = (pattern: string | undefined): string => {
    const { input, frame } = this.plan;
    if (!pattern?.includes("{")) return pattern ?? input;
    return pathFor(pattern, this.names.nameOf(input), frame);
  };

  private async opened<File extends GridFile | CloudFile>(file: File): Promise<File> {
    const { files = [] } = file.meta;
    for (const path of files) this.sources.add(path);
    await this.protection.protect(files);
    return file;
  }

  /** Beside a time series, another series gives its frame of the same number, and any other file all of itself. */
  private async inStep(read: (more?: ReadGridOptions) => Promise<GridFile>): Promise<GridFile> {
    const [{ frame }, axes] = [this.plan, this.steps[0].options.axes as string | undefined];
    const errors: unknown[] = [];
    for (const options of [...(axes ? [{ frame, axes }] : []), { frame }, {}]) {
      try {
        return await read(options);
      } catch (error) {
        if (!isVicinalError(error) || error.code !== "invalid-input") throw error;
        errors.push(error);
      }
    }
    throw errors[0];
  }

  private checkLength(path: string, frames = 1): void {
    const first = (this.firstSeries ??= { path, frames });
    if (first.frames === frames) return;
    throw invalid(
      `${path} has ${counted(frames, "frame")}, but ${first.path} has ${first.frames}: ask for all frames only of series that are equally long`,
    );
  }

  private readers(files: Files): Omit<JobFiles, "write"> {
    const { pathOf } = this;
    const { input, frame } = this.plan;
    const named = (pattern?: string): string => (
      this.sources.add(pathOf(pattern)),
      pathOf(pattern)
    );
    return {
      pathOf,
      seriesOf(step) {
        if (frame === undefined) return undefined;
        if (frame === 0 || !statesByStep.has(step)) statesByStep.set(step, new Map());
        return { frame, states: statesByStep.get(step)! };
      },
      readGrid: async (pattern, options) => {
        const isEach = options.frame === "all";
        const chosen = { ...options, frame: isEach ? frame : (options.frame as number) };
        const mayFollow =
          frame !== undefined &&
          chosen.frame === undefined &&
          !pattern?.includes(FRAME_PLACEHOLDER);
        const read = (more?: ReadGridOptions): Promise<GridFile> =>
          files.readGrid(named(pattern), { ...chosen, ...more });
        const file = await this.opened(await (mayFollow ? this.inStep(read) : read()));
        if (isEach || (mayFollow && file.meta.frames))
          this.checkLength(pathOf(pattern), file.meta.frames);
        if (isEach && this.frames === undefined) {
          this.frames = file.meta.frames ?? 1;
          if (frame === 0) await this.protection.planFrames(input, this.frames);
        }
        return file;
      },
      readCloud: async (pattern, options) =>
        this.opened(await files.readCloud(named(pattern), options)),
      readMatrix: (pattern) => files.readMatrix(named(pattern)),
    };
  }

  /** Adds the columns that tell which file, and which part of it, the rows are about. */
  private withSource(columns: TableColumns): TableColumns {
    const { input, frame } = this.plan;
    const { length } = Object.values(columns)[0];
    const { options } = this.steps[0];
    const chosen = ["series", "channel", "frame"]
      .filter((name) => typeof options[name] === "number")
      .map((name) => [name, new Uint32Array(length).fill(options[name] as number)] as const);
    return {
      file: Array<string>(length).fill(input),
      ...(frame !== undefined && { frame: new Uint32Array(length).fill(frame) }),
      ...columns,
      ...Object.fromEntries(chosen),
    };
  }

  /**
   * Runs `work`, and then makes the writes that it has asked for: all of them or none. A bad frame
   * ends its series, whose files are then written as far as it got.
   */
  async perform<Result>(files: Files, work: (files: JobFiles) => Promise<Result>): Promise<Result> {
    const earlier = (this.plan.frame && seriesWrites.get(this.steps)) || [];
    seriesWrites.delete(this.steps);
    try {
      return await this.performWhole(files, work);
    } catch (error) {
      for (const [path, output] of isVicinalError(error) ? earlier : [])
        if (output.kind !== "table") await files.write(path, output);
      throw error;
    }
  }

  private async performWhole<Result>(
    files: Files,
    work: (files: JobFiles) => Promise<Result>,
  ): Promise<Result> {
    const { shared } = this.plan;
    const steps = this.steps.filter(({ name }) => name === "write");
    const paths = steps.map(({ options }) => this.pathOf(options.path as string));
    // A folder of tiles is left to the call that writes it.
    const own = paths.filter((path, at) => !steps[at].options.tileFormat && !shared.includes(path));
    const [writes, rows]: [[string, Output][], Rows[]] = [[], []];
    const ofSeries = paths.filter((_, at) => writesSeries(steps[at]));
    const isDue = (path: string): boolean =>
      !ofSeries.includes(path) || this.plan.frame === this.frames! - 1;
    const result = await files.together(own, async () => {
      const done = await work({
        ...this.readers(files),
        write: (pattern, output) => void writes.push([this.pathOf(pattern), output]),
      });
      for (const [path, output] of writes.filter(([path]) => isDue(path))) {
        if (output.kind !== "table") await files.write(path, output);
        else if (shared.includes(path))
          rows.push(await rowsOf(path, this.withSource(output.columns)));
        else await files.write(path, { kind: "rows", batches: [this.withSource(output.columns)] });
      }
      return done;
    });
    seriesWrites.set(
      this.steps,
      writes.filter(([path]) => !isDue(path)),
    );
    [this.outputs, this.rows] = [paths.filter(isDue), rows];
    return result;
  }
}
