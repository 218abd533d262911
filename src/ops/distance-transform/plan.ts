import { checkCall } from "../../core/declarations.js";
import type { GridLayout } from "../../core/grid.js";
import type { GridIn } from "../../core/places.js";
import {
  DISTANCE_OPTIONS,
  type DistanceOptions,
  type DistancePlan,
  sitePlan,
} from "../../distance/plan.js";

export interface DistanceTransformOperation<P> {
  /** The exact Euclidean distance from each cell to its nearest site; `Infinity` with no site. */
  distanceTransform(
    grid: GridIn<P>,
    options?: DistanceOptions<GridIn<P, Float32Array>>,
  ): Promise<GridIn<P, Float32Array>>;
}

export function planDistance(grid: GridLayout, options?: DistanceOptions<unknown>): DistancePlan {
  return sitePlan(grid, checkCall("distanceTransform", options, DISTANCE_OPTIONS));
}
