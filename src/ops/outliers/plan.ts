import {
  checkCall,
  finite,
  length,
  type OptionsOf,
  orElse,
  whole,
} from "../../core/declarations.js";
import { invalid } from "../../core/errors.js";
import type { CallOptions } from "../../core/options.js";
import type { ArrayIn } from "../../core/places.js";
import type { SearchableIn } from "../../points/octree.js";
import { MAX_K } from "../../points/options.js";

export const OUTLIERS_OPTIONS = {
  /** Scores each point by its mean distance to this many of the nearest other points. Give either this or a radius. */
  k: whole(1, MAX_K),
  /** A point is an outlier if its score is more than this many standard deviations above the mean score. */
  deviations: orElse(finite(), 1),
  /** Judges each point by the number of other points within this distance. */
  radius: length(),
  /** A point is an outlier if it has fewer other points than this within the radius. */
  minNeighbors: orElse(whole(), 1),
};

/** Give `k` and `deviations`, or `radius` and `minNeighbors`. A non-finite point is an outlier. */
export interface OutliersOptions<Out = Uint8Array>
  extends OptionsOf<typeof OUTLIERS_OPTIONS>, CallOptions<Out> {}

export interface OutliersOperation<P> {
  /** 1 for an outlier. */
  outliers(
    points: SearchableIn<P>,
    options: OutliersOptions<ArrayIn<P, Uint8Array>>,
  ): Promise<ArrayIn<P, Uint8Array>>;
}

export type OutliersPlan =
  | { readonly k: number; readonly deviations: number }
  | { readonly radius: number; readonly minNeighbors: number };

export function planOutliers(options: OutliersOptions<unknown>): OutliersPlan {
  const { k, deviations, radius, minNeighbors } = checkCall("outliers", options, OUTLIERS_OPTIONS);
  if (k !== undefined && radius === undefined && options.minNeighbors === undefined) {
    return { k, deviations };
  }
  if (radius !== undefined && k === undefined && options.deviations === undefined) {
    return { radius, minNeighbors };
  }
  throw invalid(
    (name) =>
      `outliers needs either { ${name("k")}, ${name("deviations")} } or ` +
      `{ ${name("radius")}, ${name("minNeighbors")} }`,
  );
}
