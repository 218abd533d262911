import { checkCall } from "../../core/declarations.js";
import type { GridLayout } from "../../core/grid.js";
import { invertRule } from "../../core/mask.js";
import type { GridIn } from "../../core/places.js";
import {
  type DistancePlan,
  SIGNED_DISTANCE_OPTIONS,
  type SignedDistanceOptions,
  sitePlan,
} from "../../distance/plan.js";

export interface SignedDistanceOperation<P> {
  /** The distance to the foreground minus the distance to the background: negative inside. */
  signedDistance(
    grid: GridIn<P>,
    options?: SignedDistanceOptions<GridIn<P, Float32Array>>,
  ): Promise<GridIn<P, Float32Array>>;
}

/** The result is the transform `outside` minus the transform `inside`. */
export function planSignedDistance(
  grid: GridLayout,
  options?: SignedDistanceOptions<unknown>,
): { inside: DistancePlan; outside: DistancePlan } {
  const inside = sitePlan(grid, checkCall("signedDistance", options, SIGNED_DISTANCE_OPTIONS));
  const outside: DistancePlan = {
    ...inside,
    rule: invertRule(inside.rule),
    border: [false, false, false],
  };
  return { inside, outside };
}
