// Runs the page's pipelines on the file that is open, with one runner that keeps every step's result.
import { isVicinalError, VicinalError } from "#internal/core/errors.js";
import { Batch } from "#internal/pipeline/batch.js";
import { checkPipeline, STEPS } from "#internal/pipeline/check.js";
import { type Environment, type Workspace, workspaceOf } from "#internal/pipeline/environment.js";
import { PipelineError } from "#internal/pipeline/errors.js";
import { filesOf } from "#internal/pipeline/given-files.js";
import { type Outcome, StepRunner } from "#internal/pipeline/run.js";
import type { CheckedStep } from "#internal/pipeline/step.js";
import type { GridValue, Pixels, StepValue } from "#internal/pipeline/values.js";
import { Chain } from "#internal/presets/chain.js";
import type { Engine } from "vicinal";
import type { CloudFile, GridFile } from "vicinal/io";
import { nameOf, namerFor } from "../job/controls.js";
import { readingFlags } from "../job/job.js";
import { correct } from "./grid/corrections.js";
import { asLabels } from "./grid/painter.js";
import type { ReadFile } from "./reading.js";

/** A pipeline, with what its messages need in order to name the controls. */
export interface CheckedJob {
  chain: Chain;
  steps: CheckedStep[];
}

export interface JobOutcome extends Outcome {
  notes: string[];
  /** The file that a wanted `write` has made. */
  written?: Uint8Array<ArrayBuffer>;
}

/** The error with flags in the place of steps and their options. */
export function withFlags(error: unknown, chain: Chain): unknown {
  if (!isVicinalError(error)) return error;
  const step = error instanceof PipelineError ? error.step?.name : undefined;
  return new VicinalError(error.code, (name) => chain.word(error, namerFor(step, name)), {
    cause: error,
  });
}

export function checkJob(chain: Chain): CheckedJob {
  try {
    return { chain, steps: checkPipeline(JSON.parse(chain.toText()), { ...STEPS, correct }) };
  } catch (error) {
    throw withFlags(error, chain);
  }
}

/** The step that made what this one takes. */
export function inputOf({ source }: CheckedStep): CheckedStep {
  return source!.name === "write" ? inputOf(source!) : source!;
}

export class JobRunner {
  readonly workspace: Workspace;
  private readonly runner = new StepRunner();
  readonly toHost = this.runner.toHost;
  private readonly copies: Pixels[] = [];
  private second?: { path: string; file: CloudFile };
  private shown: Pixels[] = [];
  /** The pixels that the runner is done with, but that are still on show. */
  private readonly outdated: Pixels[] = [];

  constructor(
    private readonly opened: ReadFile,
    readonly engine: Engine,
  ) {
    const workspace = workspaceOf(engine);
    this.workspace = {
      ...workspace,
      free: (pixels) =>
        this.shown.includes(pixels) ? void this.outdated.push(pixels) : workspace.free(pixels),
    };
  }

  /** These pixels last until the next call, so that they can be drawn while another run goes on. */
  show(...pixels: Pixels[]): void {
    this.shown = pixels;
    for (const old of this.outdated.splice(0)) this.workspace.free(old);
    this.outdated.push(...this.copies.splice(0));
  }

  /** A result's pixels where the engine keeps pixels. Corrections by hand leave them on the host. */
  async onEngine(grid: GridValue): Promise<Pixels> {
    return (await this.runner.onEngine(grid)).pixels;
  }

  /** A copy of a result in the type that is drawn as labels. It lasts as long as it is on show. */
  async asLabels(grid: GridValue): Promise<Pixels> {
    const pixels = await this.workspace.put(asLabels(await this.toHost(grid)));
    this.copies.push(pixels);
    return pixels;
  }

  /** The file as the steps see it. */
  async read(): Promise<StepValue> {
    const job = checkJob(new Chain({}).add("read", readingFlags(this.opened.reading)));
    return (await this.run(job, job.steps)).values.get(job.steps[0])!;
  }

  /** Results that were made with another second file are forgotten. */
  compareWith(path: string, file: CloudFile): void {
    this.second = { path, file };
    this.runner.dispose();
  }

  /** A table that is written has `path` in its column `file`. A run that `isAside` leaves the kept results as they are. */
  async run(
    { chain, steps }: CheckedJob,
    wanted: CheckedStep[],
    {
      signal,
      path = "input",
      isAside,
    }: { signal?: AbortSignal; path?: string; isAside?: boolean } = {},
  ): Promise<JobOutcome> {
    const { file } = this.opened;
    const notes = new Set<string>();
    let [outcome, written]: [Outcome?, JobOutcome["written"]?] = [];
    const files = {
      ...filesOf({ write: (_, bytes) => (written = bytes) }),
      readGrid: () => Promise.resolve(file as GridFile),
      readCloud: (named: string) =>
        Promise.resolve(named === this.second?.path ? this.second.file : (file as CloudFile)),
    };
    const environment: Pick<Environment, "signal" | "workspace" | "hint"> = {
      signal,
      workspace: () => Promise.resolve(this.workspace),
      // A hint with a path is one of the file's notes, which are always on show.
      hint: (text, ofFile) => ofFile ?? notes.add(chain.word(text, nameOf)),
    };
    const keeps = ({ name }: CheckedStep): boolean => name !== "write";
    try {
      await new Batch(steps, [path], files).run(async (job) => {
        outcome = await job.perform(files, (own) =>
          this.runner.run(steps, { ...own, ...environment }, keeps, wanted, isAside),
        );
      });
    } catch (error) {
      throw withFlags(error, chain);
    }
    return { ...outcome!, notes: [...notes], written };
  }
}
