import type { CloudLayout, Points } from "../../core/cloud.js";
import {
  type CallOptions,
  checkFinite,
  checkLength,
  checkOptions,
  checkPositive,
} from "../../core/options.js";
import type { ArrayIn, PointsIn } from "../../core/places.js";
import type { Point } from "../../points/octree.js";
import { checkHasZ } from "../../points/plan.js";
import { type NormalsPlan, planNormals } from "../normals/plan.js";

/** A value for each core. */
export interface Change<D = Float32Array, F = Uint8Array> {
  /** From the mean of `before` to that of `after`, along the normal. NaN without either, or a normal. */
  distance: D;
  /** The least distance that noise explains at most 1 time in 20. NaN with under 5 points of either. */
  uncertainty: D;
  /** 1 where the distance is beyond the uncertainty. */
  significant: F;
}

export interface ChangeOptions<Out = Change, Cores = Points> extends CallOptions<Out> {
  /** A core's normal is fitted to the points of `before` within this. */
  normalRadius: number;
  /** The radius of the cylinder around the normal, and how far it reaches each way. */
  radius: number;
  maxDepth: number;
  /** Where to measure; at each point of `before` by default. */
  cores?: Cores;
  /** How well the clouds are aligned; 0 by default. */
  registrationError?: number;
  /** Normals face this point. */
  viewpoint?: Point;
  /** Without a viewpoint: normals agree along each surface, by default, or each faces +z. */
  orient?: "surface" | "up";
}

type ChangeIn<P> = Change<ArrayIn<P, Float32Array>, ArrayIn<P, Uint8Array>>;

export interface ChangeOperation<P> {
  /** Signed distances between two scans of a surface, by M3C2. */
  change(
    before: PointsIn<P>,
    after: PointsIn<P>,
    options: ChangeOptions<ChangeIn<P>, PointsIn<P>>,
  ): Promise<ChangeIn<P>>;
}

/** With fewer points in a cylinder, their spread says little. */
export const FEWEST_POINTS = 5;
/** The standard errors within which 95% of a normal distribution lie. */
export const CONFIDENCE = 1.96;

export interface ChangePlan {
  readonly normals: NormalsPlan;
  readonly radius: number;
  readonly maxDepth: number;
  readonly registrationError: number;
}

const OPTIONS = [
  "normalRadius",
  "radius",
  "maxDepth",
  "cores",
  "registrationError",
  "viewpoint",
  "orient",
];

export function planChange(
  clouds: readonly CloudLayout[],
  options: ChangeOptions<unknown, unknown>,
): ChangePlan {
  const checked = checkOptions("change", options, OPTIONS);
  for (const cloud of clouds) checkHasZ("change", cloud);
  const { viewpoint, registrationError: error = 0 } = checked;
  const radius = checkPositive("radius", checked.radius);
  return {
    normals: planNormals(clouds[0], {
      radius: checkPositive("normalRadius", checked.normalRadius),
      viewpoint,
      orient: checked.orient ?? (viewpoint ? undefined : "surface"),
    }),
    radius,
    maxDepth: checkPositive("maxDepth", checked.maxDepth),
    registrationError: checkLength("registrationError", checkFinite("registrationError", error)),
  };
}
