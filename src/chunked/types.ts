// The public options and results. They are in a separate file so that their types do not depend on
// zarrita's.
import type { GridMeta, ReadGridOptions } from "../io/types.js";
import type { Raster } from "../ops/rasterize/plan.js";
import type { RunOptions } from "./options.js";

export type ZarrChoice = Pick<ReadGridOptions, "channel" | "frame" | "axes" | "raw">;

/** A second grid, given by its path, or by its path and a selection within it. */
export type ZarrSource = string | URL | (ZarrChoice & { path: string | URL });

export interface GridRunOptions extends RunOptions, ZarrChoice {
  /** The output's chunks, and the unit of work. By default they follow from the input's and from `memory`. */
  chunks?: readonly number[];
  /** The compression of the output. The default is "zstd". */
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

export type ChunkedRaster = Raster & {
  /** The number of points that meet the condition. */
  points: number;
  tiles: string[];
};

export interface ChunkedGround {
  points: number;
  /** How many of them are ground. */
  ground: number;
  /** The tiles' names. The result is that of their points joined in this order. */
  tiles: string[];
  /** With the option `terrain`. */
  terrain?: Raster;
}
