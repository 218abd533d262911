// What matching needs of an engine, whose grids have the type `G`.
import type { CallOptions } from "../../core/options.js";
import type { RegionTable } from "../../core/table.js";
import type { Labels } from "../../label/plan.js";
import type { Partners } from "../../measure/surfaces.js";
import type { CropOptions } from "../crop/plan.js";
import type { MorphologyOptions } from "../morphology/plan.js";
import type { Overlaps } from "../overlaps/plan.js";
import type { RelabelOptions } from "../relabel/plan.js";

export type Signal = Pick<CallOptions, "signal">;

export interface MatchCalls<G> {
  label(grid: G, options: Signal): Promise<Labels<G>>;
  regions(grid: G, options: Signal): Promise<RegionTable>;
  measure(grid: G, options: Signal): Promise<RegionTable>;
  overlaps(a: G, b: G, options: Signal): Promise<Overlaps>;
  crop(grid: G, options: CropOptions<never>): Promise<G>;
  relabel(grid: G, options: RelabelOptions<never>): Promise<G>;
  dilate(grid: G, options: MorphologyOptions<never>): Promise<G>;
  /** For each object of each side: the 95th percentile of the distances to its partner's surface, in a pixel's shortest side. */
  percentiles(sides: readonly Objects<G>[], partners: Partners): Promise<Float64Array[]>;
  /** Frees a grid that one of these calls has made. */
  free(grid: G): void;
}

/** A grid of objects, with a row for each. */
export interface Objects<G> {
  readonly labels: G;
  readonly table: RegionTable;
}

/** Runs `work`, and then frees the grids that it has passed to `own`. */
export async function owning<G, Result>(
  calls: MatchCalls<G>,
  work: (own: (grid: G) => G) => Promise<Result>,
): Promise<Result> {
  const made: G[] = [];
  try {
    return await work((grid) => (made.push(grid), grid));
  } finally {
    for (const grid of made) calls.free(grid);
  }
}
