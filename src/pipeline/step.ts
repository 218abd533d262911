// What a step is. Each operation's steps are in the file `step.ts` beside it, where the build finds them.
import { type Declarations, input, type Option, type OptionsOf } from "../core/declarations.js";
import type { Wording } from "../core/errors.js";
import type { Grid } from "../core/grid.js";
import type { CallOptions } from "../core/options.js";
import type { Anywhere } from "../engine/gpu-types.js";
import type { Engine, Operations } from "../engine/operations.js";
import type { ReadCloudOptions } from "../io/cloud-types.js";
import type { JobFiles, Series } from "./job-files.js";
import type { GridValue, Kind, Pixels, StepValue, ValueOfKind } from "./values.js";

/** The kinds of work whose costs are known, from which an engine is chosen. */
export type Work =
  | "label"
  | "distance"
  | "smooth"
  | "flood"
  | "shapes"
  | "nearest"
  | "cluster"
  | "downsample"
  | "ground";

/** What a step has to say about its input. The last summary of a run is the one that is shown. */
export interface StepReport {
  facts?: Record<string, unknown>;
  summary?: string;
  /** The answer itself, in lines below the summary. */
  details?: string[];
}

/** One step's view of a run. */
export interface StepRun {
  /** For pixels, wherever they lie. Only a step with a `cost` has an engine. */
  readonly engine: Operations<Anywhere>;
  /** The same engine, for arrays on the host. */
  readonly hostEngine: Engine;
  /** The options of the step's longest call. */
  readonly call: Pick<CallOptions, "signal" | "onProgress">;
  readonly files: JobFiles;
  /** What the step is to give, whether it is the pipeline's first, and whether its result is written. */
  readonly expected: {
    readonly kind: Kind;
    readonly isFirst: boolean;
    /** Other steps take the result only through their options, as what they compare with. */
    readonly isReference: boolean;
    readonly isWritten: boolean;
  };
  /** Only tables are made of the result. */
  readonly isOnlyMeasured: boolean;
  /** How the step is to read a cloud, if it reads one. */
  readonly cloudNeeds: Pick<ReadCloudOptions, "attributes" | "shared" | "faces">;
  /** For a step that folds frames. */
  readonly series?: Series;
  /** The facts that earlier steps have reported. */
  readonly facts: Readonly<Record<string, unknown>>;
  toHost(value: GridValue): Promise<Grid>;
  /** The value as a grid of 0 and 1, if it is a mask. */
  applyRule(value: GridValue): Promise<GridValue>;
  /** Has pixels freed that the step makes, but does not give. */
  own(pixels: Pixels): Pixels;
  report(report: StepReport): void;
  hint(text: Wording, path?: string): void;
}

/** The options as a step gets them: with values in place of the names of results, and lengths as numbers. */
export type StepOptions<D> = {
  [K in keyof OptionsOf<D>]: D[K & keyof D] extends { kind: infer Given extends Kind }
    ? D[K & keyof D] extends { list: "always" }
      ? Map<string, ValueOfKind<Given>>
      : ValueOfKind<Given>
    : OptionsOf<D>[K];
};

/** A flag of the command line. */
export interface Flag extends Option {
  /** The step's option that it sets, if that has another name. */
  readonly sets?: string;
  readonly placeholder?: string;
  readonly short?: string;
  /** It may be given again, and then gives a list. */
  readonly repeats?: boolean;
  /** Turns its text into its value, where its kind does not tell how. */
  readonly parse?: (text: string, earlier: never) => unknown;
  readonly conflicts?: readonly string[];
  /** It has no meaning unless one of these flags is given. */
  readonly needs?: readonly string[];
}

export type Flags = Readonly<Record<string, Flag>>;

/** The groups of steps that the commands on grids have as flags, in the order in which they run. */
export const FLAG_GROUPS = {
  part: "Part of the input",
  filter: "Filters",
  foreground: "Foreground (by default, whatever is not 0)",
  cleanUp: "Clean-up",
  drop: "Dropping objects",
};

export interface StepFlags {
  readonly group: keyof typeof FLAG_GROUPS;
  /** The step's place within its group. */
  readonly order: number;
  /** The first flag turns the step on, and gets the step's summary as its help. */
  readonly names?: Readonly<Record<string, string | true>>;
  /** In place of `names`: any of these flags turns the step on, and `toOptions` gives its options. */
  readonly declared?: Flags;
  toOptions?(given: Record<string, unknown>, read: (path: string, flag: string) => string): object;
}

export interface Step<
  D extends Declarations = Declarations,
  Takes extends Kind = Kind,
  Gives extends Kind | "same" = Kind | "same",
> {
  /** What it does, as the start of a sentence. */
  readonly summary: string;
  readonly options: D;
  /** A step that declares `threshold` takes grey values too, if it is given a way to tell their foreground. */
  readonly takes: readonly Takes[];
  readonly gives: Gives;
  readonly cost?: Work;
  /** It looks at no pixel's neighbours. Any other step must declare `periodic` to take a grid that wraps. */
  readonly isPointwise?: boolean;
  /** It matches its further grids with its input by itself, so they may have other shapes. */
  readonly placesInputs?: boolean;
  /** It carries a state from each frame of an input to the next. */
  readonly foldsFrames?: boolean;
  /** It uses the faces of a cloud that is a mesh, so those are read. */
  readonly readsFaces?: boolean;
  readonly flags?: StepFlags;
  /** Refuses options that do not go together, or that do not suit the input, before any file is read. */
  check?(options: Record<string, unknown>, input: { kind: Kind; wraps: boolean }): void;
  run(
    input: ValueOfKind<Takes>,
    options: StepOptions<D>,
    run: StepRun,
  ):
    | Promise<Gives extends Kind ? ValueOfKind<Gives> : StepValue>
    | (Gives extends Kind ? ValueOfKind<Gives> : StepValue);
}

export function defineStep<D extends Declarations, Takes extends Kind, Gives extends Kind | "same">(
  step: Step<D, Takes, Gives>,
): Step<D, Takes, Gives> {
  return step;
}

/** An option that takes the name of an earlier result. */
export function result<const K extends "grid" | "cloud" | "table">(
  kind: K,
  help: string,
): Option & { readonly kind: K } {
  return { ...input(kind), help };
}

export function results<const K extends "grid">(
  kind: K,
  help: string,
): Option & { readonly kind: K; readonly list: "always" } {
  return { ...result(kind, help), list: "always" };
}

/** Those of the options that are declared, and given. */
export function picked<D extends Declarations>(declared: D, options: object): OptionsOf<D> {
  return Object.fromEntries(
    Object.entries(options).filter(([name, value]) => name in declared && value !== undefined),
  ) as OptionsOf<D>;
}

export interface CheckedStep {
  /** Counted from 1. A first `read` that was left out is 0. */
  readonly number: number;
  readonly name: string;
  readonly definition: Step;
  /** Only those that were given, and that are no further inputs. */
  readonly options: Readonly<Record<string, unknown>>;
  readonly as?: string;
  readonly source?: CheckedStep;
  /** The further inputs, by option. */
  readonly links: Readonly<Record<string, readonly CheckedStep[]>>;
  /** The steps that take its result. */
  readonly users: CheckedStep[];
  kind: Kind;
  /** Some edge of its grid wraps. */
  readonly wraps: boolean;
}
