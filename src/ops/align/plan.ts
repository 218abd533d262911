import type { CloudLayout } from "../../core/cloud.js";
import {
  checkCall,
  type CheckedOptions,
  choice,
  type OptionsOf,
  orElse,
  positive,
  whole,
} from "../../core/declarations.js";
import { checkRigid, type Matrix } from "../../core/matrix.js";
import type { CallOptions } from "../../core/options.js";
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

export const ALIGN_OPTIONS = {
  /** Matches no points that are farther apart than this. Without it, the clouds' size and spacing decide. */
  maxDistance: positive(),
  /** "plane" moves each point toward the target's surface, and "point" toward its nearest point. */
  method: orElse(choice("plane", "point"), "plane"),
  /** The pose to start from, as a 4 × 4 matrix that rotates and translates but does not scale or mirror. */
  initial: {
    kind: "text" as const,
    check: (name: string, value: unknown): Matrix => checkRigid(name, value),
  },
  /** The largest number of iterations to make. */
  iterations: orElse(whole(0, 100_000), 200),
};

export interface AlignOptions extends OptionsOf<typeof ALIGN_OPTIONS>, CallOptions<Alignment> {}

export interface AlignOperation<P> {
  /** The rigid motion that lays `source` onto `target`, by iterating on closest points. */
  align(source: PointsIn<P>, target: PointsIn<P>, options?: AlignOptions): Promise<Alignment>;
}

export type AlignPlan = CheckedOptions<typeof ALIGN_OPTIONS> & { initial: Matrix };

const IDENTITY = [0, 1, 2, 3].map((row) => [0, 1, 2, 3].map((column) => Number(row === column)));

export function planAlign(clouds: readonly CloudLayout[], options?: AlignOptions): AlignPlan {
  const {
    maxDistance,
    method,
    initial = IDENTITY,
    iterations,
  } = checkCall("align", options, ALIGN_OPTIONS);
  for (const cloud of clouds) checkHasZ("align", cloud);
  return { maxDistance, method, initial: checkRigid("initial", initial), iterations };
}
