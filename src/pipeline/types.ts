// The types of a pipeline and of its results, which follow from the steps' declarations.
import type * as definitions from "./steps.generated.js";
import type { OptionsOf } from "../core/declarations.js";
import type { RgbaImage } from "../core/image.js";
import type { Outlines } from "../core/outlines.js";
import type { CloudFile, MeshFile } from "../io/cloud-types.js";
import type { GridFile, TableColumns } from "../io/types.js";
import type { Branches } from "../ops/branches/plan.js";
import type { Centerline } from "../ops/centerline/plan.js";

type Steps = typeof definitions;

/** A further input is given by name, and any number may be given as text, as "2px" or "Infinity". */
type AsData<O, T> = O extends { kind: "grid" | "cloud" | "table" }
  ? O extends { list: "always" }
    ? readonly string[]
    : string
  : T extends number | bigint
    ? T | `${number}` | `${number}px` | "Infinity"
    : T extends readonly (infer Item)[]
      ? readonly (AsData<unknown, Item> | null)[]
      : T;

type StepOptionsAsData<D> = {
  readonly [K in keyof OptionsOf<D>]: AsData<D[K & keyof D], OptionsOf<D>[K]>;
};

export type PipelineStep = {
  [Name in keyof Steps]: {
    readonly step: Name;
    readonly of?: string;
    readonly as?: string;
  } & StepOptionsAsData<Steps[Name]["options"]>;
}[keyof Steps];

export interface Pipeline {
  readonly version: 1;
  readonly steps: readonly PipelineStep[];
}

interface Results {
  file: GridFile | CloudFile;
  grid: GridFile;
  grey: GridFile;
  mask: GridFile;
  labels: GridFile;
  cloud: CloudFile;
  annotated: CloudFile;
  mesh: MeshFile;
  table: TableColumns;
  pairs: TableColumns;
  outlines: Outlines;
  lines: Branches | Centerline;
  picture: RgbaImage;
  matrix: number[][];
  lineage: TableColumns;
  network: TableColumns;
}

export type PipelineValue = Results[keyof Results];

/** Follows the steps, with the last one's result and the named ones so far. */
type Follow<List, Last, Named> = List extends readonly [
  infer First extends PipelineStep,
  ...infer Rest,
]
  ? (
      Steps[First["step"]]["gives"] extends infer Given extends keyof Results
        ? Results[Given]
        : First["of"] extends keyof Named
          ? Named[First["of"]]
          : Last
    ) extends infer Own
    ? Follow<Rest, Own, First["as"] extends string ? Named & Record<First["as"], Own> : Named>
    : never
  : List extends readonly []
    ? { result: Last; named: Named }
    : { result: PipelineValue; named: Record<string, PipelineValue> };

export type PipelineResult<P extends Pipeline = Pipeline> = Follow<
  P["steps"],
  Results["file"],
  object
> & {
  /** What the steps found, as `--json` prints it. */
  facts: Record<string, unknown>;
  hints: string[];
  /** The paths that were written. */
  outputs: string[];
};
