import type { CloudLayout, Points } from "../../core/cloud.js";
import {
  checkCall,
  choice,
  finite,
  input,
  type OptionsOf,
  orElse,
  positive,
  required,
} from "../../core/declarations.js";
import type { CallOptions } from "../../core/options.js";
import type { ArrayIn, PointsIn } from "../../core/places.js";
import { checkHasZ } from "../../points/plan.js";
import { type NormalsPlan, planNormals, VIEWPOINT_OPTIONS } from "../normals/plan.js";

/** A value for each core. */
export interface Change<D = Float32Array, F = Uint8Array> {
  /** From the mean of `before` to that of `after`, along the normal. NaN without either, or a normal. */
  distance: D;
  /** The least distance that noise explains at most 1 time in 20. NaN with under 5 points of either. */
  uncertainty: D;
  /** 1 where the distance is beyond the uncertainty. */
  significant: F;
}

export const CHANGE_OPTIONS = {
  /** The normal at each core point is fitted to the earlier cloud's points within this distance. */
  normalRadius: required(positive()),
  /** The radius of the cylinder around each normal, in which the points of both clouds are averaged. */
  radius: required(positive()),
  /** How far the cylinder extends along the normal, on each side of the core point. */
  maxDepth: required(positive()),
  /** The core points, at which the change is measured. Without them, it is measured at each point of the earlier cloud. */
  cores: input("cloud"),
  /** The error of the two clouds' alignment, which is added to the uncertainty. */
  registrationError: orElse(finite(0), 0),
  ...VIEWPOINT_OPTIONS,
  /** Chooses the side of the normals when there is no viewpoint. They agree along each surface unless this is "up", which makes each face +z. */
  orient: choice("surface", "up"),
};

export interface ChangeOptions<Out = Change, Cores = Points>
  extends OptionsOf<typeof CHANGE_OPTIONS>, CallOptions<Out> {
  cores?: Cores;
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

export function planChange(
  clouds: readonly CloudLayout[],
  options: ChangeOptions<unknown, unknown>,
): ChangePlan {
  const checked = checkCall("change", options, CHANGE_OPTIONS);
  for (const cloud of clouds) checkHasZ("change", cloud);
  const { normalRadius, radius, maxDepth, registrationError, viewpoint } = checked;
  const orient = checked.orient ?? (viewpoint ? undefined : "surface");
  const normals = planNormals(clouds[0], { radius: normalRadius, viewpoint, orient });
  return { normals, radius, maxDepth, registrationError };
}
