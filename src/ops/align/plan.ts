import type { CloudLayout } from "../../core/cloud.js";
import { invalidOption, show } from "../../core/errors.js";
import { checkRigid, type Matrix } from "../../core/matrix.js";
import { type CallOptions, checkOptions, checkPositive, checkWhole } from "../../core/options.js";
import type { PointsIn } from "../../core/places.js";
import { checkHasZ } from "../../points/plan.js";

/** Why a pose is not to be trusted. */
export type Doubt =
  /** Too little of the source is near the target. */
  | "no-overlap"
  /** The shapes leave a shift or a turn open, as a plane, a pipe or a corridor does. */
  | "ambiguous"
  /** Some surfaces cross or lie apart, as they do in a wrong pose. */
  | "poor-fit"
  /** The pose still moved in the last iteration. */
  | "unsettled";

export interface Alignment {
  /** Four rows that take the source to the target. */
  matrix: number[][];
  /** The share of the source's finite points that have one of the target within `maxDistance`. */
  fitness: number;
  /** The root mean square of those distances. */
  rmse: number;
  /** As it was given, or chosen. */
  maxDistance: number;
  iterations: number;
  /** The pose has settled, and there is no `doubt`. */
  converged: boolean;
  doubt?: Doubt;
}

export interface AlignOptions extends CallOptions<Alignment> {
  /** No points farther apart are matched. By default the clouds' size and spacing decide. */
  maxDistance?: number;
  /** What a point is drawn to: the target's surface, by default, or its nearest point. */
  method?: "plane" | "point";
  /** The pose to start from: a turn and a shift, without a scale or a mirror. */
  initial?: Matrix;
  /** The most to make; 200 by default. */
  iterations?: number;
}

export interface AlignOperation<P> {
  /** The rigid motion that lays `source` onto `target`, by iterating on closest points. */
  align(source: PointsIn<P>, target: PointsIn<P>, options?: AlignOptions): Promise<Alignment>;
}

export type AlignPlan = Pick<AlignOptions, "maxDistance"> &
  Required<Pick<AlignOptions, "method" | "initial" | "iterations">>;

const IDENTITY = [0, 1, 2, 3].map((row) => [0, 1, 2, 3].map((column) => Number(row === column)));

export function planAlign(clouds: readonly CloudLayout[], options?: AlignOptions): AlignPlan {
  const checked = checkOptions("align", options, [
    "maxDistance",
    "method",
    "initial",
    "iterations",
  ]);
  for (const cloud of clouds) checkHasZ("align", cloud);
  const { maxDistance, method = "plane", initial = IDENTITY, iterations = 200 } = checked;
  if (method !== "plane" && method !== "point") {
    throw invalidOption("method", `must be "plane" or "point", but is ${show(method)}`);
  }
  return {
    maxDistance: maxDistance === undefined ? undefined : checkPositive("maxDistance", maxDistance),
    method,
    initial: checkRigid("initial", initial),
    iterations: checkWhole("iterations", iterations, 0, 100_000),
  };
}
