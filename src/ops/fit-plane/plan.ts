import type { CloudLayout } from "../../core/cloud.js";
import {
  checkCall,
  type CheckedOptions,
  type OptionsOf,
  orElse,
  positive,
  required,
  whole,
} from "../../core/declarations.js";
import type { CallOptions } from "../../core/options.js";
import type { ArrayIn, PointsIn } from "../../core/places.js";
import { checkHasZ } from "../../points/plan.js";

/** The points at which `normal · point + offset` is 0. */
export interface Plane {
  /** Of length 1, and facing +z. */
  normal: number[];
  offset: number;
}

export interface FittedPlane<F = Uint8Array> extends Plane {
  /** 1 for each point within `distance` of this plane. */
  inliers: F;
}

export const FIT_PLANE_OPTIONS = {
  /** How far from the plane its points may lie. */
  distance: required(positive()),
  /** Tries only planes that are within this many degrees of level, to find a floor and not a wall. */
  maxTilt: orElse(positive(), 90),
  /** The largest number of planes to try. The search stops sooner once a better plane is unlikely. */
  trials: orElse(whole(1, 1e7), 1000),
  /** The seed of the random choice of planes to try. */
  seed: orElse(whole(0, 2 ** 32 - 1), 0),
};

export interface FitPlaneOptions<Out = FittedPlane>
  extends OptionsOf<typeof FIT_PLANE_OPTIONS>, CallOptions<Out> {}

export interface FitPlaneOperation<P> {
  /** The plane with the most points near it, by RANSAC, fitted again to those by least squares. */
  fitPlane(
    points: PointsIn<P>,
    options: FitPlaneOptions<FittedPlane<ArrayIn<P, Uint8Array>>>,
  ): Promise<FittedPlane<ArrayIn<P, Uint8Array>>>;
}

export type PlanePlan = CheckedOptions<typeof FIT_PLANE_OPTIONS>;

export function planFitPlane(cloud: CloudLayout, options: FitPlaneOptions<unknown>): PlanePlan {
  const { distance, maxTilt, trials, seed } = checkCall("fitPlane", options, FIT_PLANE_OPTIONS);
  checkHasZ("fitPlane", cloud);
  return { distance, maxTilt, trials, seed };
}
