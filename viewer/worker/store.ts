// Where a grid and its results live, and how they are drawn from there.
import type { EngineInfo, Grid, LabelOptions, Labels, MaskOptions, RegionTable } from "vicinal";
import type { GridSettings, Patch } from "../protocol.js";

type Cancellable = { signal?: AbortSignal };

/** An engine's calls for grids of one kind: host arrays, or handles. */
export interface GridCalls<G> {
  readonly info: EngineInfo;
  label(grid: G, options: Omit<LabelOptions, "out">): Promise<Labels<G>>;
  measure(labels: G, options: Cancellable): Promise<RegionTable>;
  regions(grid: G, options: Omit<LabelOptions, "out">): Promise<RegionTable>;
  distanceTransform(grid: G, options: MaskOptions & Cancellable): Promise<G>;
  expandLabels(labels: G, options: { distance: number } & Cancellable): Promise<G>;
}

export interface Layers<G> {
  view: GridSettings["view"];
  labels: G;
  /** The distances or the Voronoi cells, in those views. */
  field?: G;
  peak?: number;
}

export interface Store<G> {
  readonly engine: GridCalls<G>;
  readonly grid: G;
  /** All but the `selected` label is dimmed, unless that is 0. */
  paint(layers: Layers<G>, patch: Patch, selected: number): ImageBitmap;
  labelAt(labels: G, cell: number): Promise<number>;
  /** The greatest finite distance. */
  peakOf(distances: G): Promise<number>;
  toHost(grid: G): Promise<Grid>;
  free(grid: G): void;
}
