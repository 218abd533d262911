// The files of one job, as its steps see them.
import type { Grid } from "../core/grid.js";
import type {
  CloudFile,
  ReadCloudOptions,
  WriteCloudOptions,
  WriteMeshOptions,
} from "../io/cloud-types.js";
import type {
  GridFile,
  GridMeta,
  ReadGridOptions,
  TableColumns,
  WriteGridOptions,
} from "../io/types.js";
import type { StepValue } from "./values.js";

/** What a `write` step hands over. */
export type Output =
  | {
      readonly kind: "grid";
      readonly grid: Grid & { meta: GridMeta };
      readonly options: WriteGridOptions;
    }
  | { readonly kind: "cloud"; readonly cloud: CloudFile; readonly options: WriteCloudOptions }
  | { readonly kind: "mesh"; readonly mesh: CloudFile; readonly options: WriteMeshOptions }
  | { readonly kind: "rows"; readonly batches: Iterable<TableColumns> }
  | { readonly kind: "bytes"; readonly parts: Iterable<Uint8Array> }
  | Extract<StepValue, { kind: "table" | "outlines" | "picture" | "matrix" }>;

/** A frame's number, and what one step has left under the numbers of the earlier frames of its input. */
export interface Series {
  readonly frame: number;
  readonly states: Map<number, unknown>;
}

/** A path is a pattern that may hold `{name}` and `{frame}`. Without one, the input is meant. */
export interface JobFiles {
  pathOf(pattern: string | undefined): string;
  seriesOf?(step: object): Series | undefined;
  readGrid(
    pattern: string | undefined,
    options: Omit<ReadGridOptions, "frame"> & { frame?: number | "all" },
  ): Promise<GridFile>;
  readCloud(pattern: string | undefined, options: ReadCloudOptions): Promise<CloudFile>;
  readMatrix(pattern: string): Promise<number[][]>;
  /** The file is written only once the whole run has succeeded. */
  write(pattern: string, output: Output): void;
}
