import { checkCall, type OptionsOf } from "../../core/declarations.js";
import { invalid } from "../../core/errors.js";
import type { Grid, GridLayout } from "../../core/grid.js";
import type { CallOptions } from "../../core/options.js";
import type { GridIn } from "../../core/places.js";
import {
  DISTANCE_OPTIONS,
  type DistanceOptions,
  type DistancePlan,
  SITE_OPTIONS,
  sitePlan,
} from "../../distance/plan.js";

export interface Voronoi<Nearest = Grid<Int32Array>, Distance = Grid<Float32Array>> {
  /** The C-order index of the nearest site, or -1. */
  nearest: Nearest;
  distance: Distance;
}

export interface VoronoiOptions<Out = Voronoi>
  extends OptionsOf<typeof SITE_OPTIONS>, CallOptions<Out> {}

export interface VoronoiOperation<P> {
  /** Each cell's nearest site. Among equals the lowest x wins, then the lowest y, then z. */
  voronoi(
    grid: GridIn<P>,
    options?: VoronoiOptions<Voronoi<GridIn<P, Int32Array>, GridIn<P, Float32Array>>>,
  ): Promise<Voronoi<GridIn<P, Int32Array>, GridIn<P, Float32Array>>>;
}

export function planVoronoi(grid: GridLayout, options?: VoronoiOptions<unknown>): DistancePlan {
  const checked: DistanceOptions<unknown> = checkCall("voronoi", options, DISTANCE_OPTIONS);
  for (const option of ["border", "multiLabel"] as const) {
    if (checked[option]) {
      throw invalid(
        (name) => `voronoi cannot name a nearest site with ${name(option)}: use distanceTransform`,
      );
    }
  }
  return sitePlan(grid, checked);
}
