import { checkCall } from "../../core/declarations.js";
import { invalid, show } from "../../core/errors.js";
import type { GridLayout } from "../../core/grid.js";
import type { GridIn } from "../../core/places.js";
import {
  DISTANCE_OPTIONS,
  type DistanceOptions,
  type DistancePlan,
  sitePlan,
} from "../../distance/plan.js";

export interface SquaredDistanceTransformOperation<P> {
  /** The squares of `distanceTransform`, for a whole-number spacing; `0xFFFFFFFF` with no site. */
  squaredDistanceTransform(
    grid: GridIn<P>,
    options?: DistanceOptions<GridIn<P, Uint32Array>>,
  ): Promise<GridIn<P, Uint32Array>>;
}

export function planSquaredDistance(
  grid: GridLayout,
  options?: DistanceOptions<unknown>,
): DistancePlan {
  const plan = sitePlan(grid, checkCall("squaredDistanceTransform", options, DISTANCE_OPTIONS));
  if (plan.spacing && !plan.spacing.every(Number.isSafeInteger)) {
    throw invalid(
      (name) =>
        `squared distances need a whole-number spacing, but it is ${show(plan.spacing)}: ` +
        `pass another ${name("spacing")}, or ask for plain distances`,
    );
  }
  return plan;
}
