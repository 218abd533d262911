import type { CloudLayout } from "../../core/cloud.js";
import {
  checkCall,
  type CheckedOptions,
  type OptionsOf,
  orElse,
  whole,
} from "../../core/declarations.js";
import type { CallOptions } from "../../core/options.js";
import type { ArrayIn, PointsIn } from "../../core/places.js";
import { checkHasZ } from "../../points/plan.js";
import { FIT_PLANE_OPTIONS, type Plane } from "../fit-plane/plan.js";

export interface FittedPlanes<L = Uint32Array> {
  /** Largest first. `size` is the number of a plane's points. */
  planes: (Plane & { size: number })[];
  /** Each point's plane, counted from 1, or 0. */
  labels: L;
}

export const FIT_PLANES_OPTIONS = {
  ...FIT_PLANE_OPTIONS,
  /** The most planes to find. */
  count: orElse(whole(1, 1000), 10),
  /** The search ends at the first plane that has fewer points than this. */
  minSize: orElse(whole(), 10),
  /** The largest number of tries for each plane. The search stops sooner once a better plane is unlikely. */
  trials: orElse(whole(1, 1e7), 10_000),
};

export interface FitPlanesOptions<Out = FittedPlanes>
  extends OptionsOf<typeof FIT_PLANES_OPTIONS>, CallOptions<Out> {}

export interface FitPlanesOperation<P> {
  /** The largest plane, then the largest among the points that are left, and so on. */
  fitPlanes(
    points: PointsIn<P>,
    options: FitPlanesOptions<FittedPlanes<ArrayIn<P, Uint32Array>>>,
  ): Promise<FittedPlanes<ArrayIn<P, Uint32Array>>>;
}

export type PlanesPlan = CheckedOptions<typeof FIT_PLANES_OPTIONS>;

export function planFitPlanes(cloud: CloudLayout, options: FitPlanesOptions<unknown>): PlanesPlan {
  const { distance, maxTilt, trials, seed, count, minSize } = checkCall(
    "fitPlanes",
    options,
    FIT_PLANES_OPTIONS,
  );
  checkHasZ("fitPlanes", cloud);
  return { distance, maxTilt, trials, seed, count, minSize };
}
