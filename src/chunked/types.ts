// Options and results that users see. They are apart from the code, whose types lead to zarrita's.
import type { GridMeta, ReadGridOptions } from "../io/types.js";
import type { RunOptions } from "./options.js";

export type ZarrChoice = Pick<ReadGridOptions, "channel" | "frame" | "axes" | "raw">;

/** A further grid: its path, or that with a choice within it. */
export type ZarrSource = string | URL | (ZarrChoice & { path: string | URL });

export interface GridRunOptions extends RunOptions, ZarrChoice {
  /** The output's chunks, and the unit of work. By default they follow from the input's and from `memory`. */
  chunks?: readonly number[];
  /** Of the output; "zstd" by default. */
  compression?: "zstd" | "none";
  /** Overrides the input's spacing. */
  spacing?: readonly number[];
  /** Overrides the unit of the spacing. */
  unit?: string;
}

/** The geometry of the input, as `readGrid` gives it, with the spacing in force. */
export interface GridFacts {
  shape: number[];
  spacing?: number[];
  meta: GridMeta;
}

export interface Extremes {
  /** The least and the greatest value of the result; 0 for an empty grid. */
  min: number;
  max: number;
}

export type ClusterTable = Record<string, Float64Array>;

export interface ChunkedClusters {
  count: number;
  points: number;
  /** The number of points in no cluster. */
  noise: number;
  /** The tiles' names. The result is that of their points joined in this order. */
  tiles: string[];
  /** With `table: true`: the columns of `clusterColumns`. */
  table?: ClusterTable;
}
