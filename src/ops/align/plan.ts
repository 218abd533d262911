import { checkSameDimensions, type CloudLayout } from "../../core/cloud.js";
import {
  checkCall,
  type CheckedOptions,
  choice,
  flag,
  type OptionsOf,
  orElse,
  positive,
  whole,
} from "../../core/declarations.js";
import { invalid, invalidOption } from "../../core/errors.js";
import { checkRigid, type Matrix, type MatrixLike } from "../../core/matrix.js";
import type { CallOptions } from "../../core/options.js";
import type { MeshIn, PointsIn } from "../../core/places.js";
import type { TreeIn } from "../../points/octree.js";
import type { MeshTreeIn } from "../mesh-tree/plan.js";

/** Why a pose is not to be trusted. */
export type Doubt =
  /** Too little of the source is near the target. */
  | "no-overlap"
  /** The shapes leave a shift or a turn open, as a plane, a pipe or a corridor does, or several poses fit alike. */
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
    check: (name: string, value: unknown): MatrixLike => checkRigid(name, value),
  },
  /** Finds the pose from any start, by matching the shapes around places of both clouds. */
  global: flag(),
  /** The side of the voxels whose shapes that search matches. By default the smaller cloud gets about 2,000. */
  voxelSize: positive(),
  /** Shifts those voxels, for another try. */
  seed: orElse(whole(0, 2 ** 32 - 1), 0),
  /** The largest number of iterations to make. */
  iterations: orElse(whole(0, 100_000), 200),
};

export interface AlignOptions extends OptionsOf<typeof ALIGN_OPTIONS>, CallOptions<Alignment> {}

/** A cloud, a mesh with `indices`, or the tree of either. */
export type AlignTarget<P> = PointsIn<P> | TreeIn<P> | MeshIn<P> | MeshTreeIn<P>;

export interface AlignOperation<P> {
  /** The rigid motion that lays `source` onto `target`, by iterating on closest points. */
  align(source: PointsIn<P>, target: AlignTarget<P>, options?: AlignOptions): Promise<Alignment>;
}

export type AlignPlan = CheckedOptions<typeof ALIGN_OPTIONS> & {
  initial: Matrix;
  dimensions: 2 | 3;
};

const IDENTITY = [0, 1, 2, 3].map((row) => [0, 1, 2, 3].map((column) => Number(row === column)));

/** Refuses the options that do not go together, whatever the clouds are. */
export function checkStart({ global, initial, voxelSize, seed }: Record<string, unknown>): void {
  if (global && initial !== undefined)
    throw invalid(
      (name) => `${name("global")} finds the start by itself: leave out that or ${name("initial")}`,
    );
  if (!global && (voxelSize !== undefined || seed))
    throw invalid(
      (name) =>
        `${name(seed ? "seed" : "voxelSize")} is for the search from any start: add ${name("global")}`,
    );
}

/** The same without the shift along z, which points in a plane cannot make. */
function inPlane(matrix: number[][]): Matrix {
  if (Math.abs(matrix[2][2] - 1) > 1e-4)
    throw invalidOption(
      "initial",
      "tilts the plane of points with 2 dimensions: give a turn about z",
    );
  return [...matrix.slice(0, 2).map((row) => row.with(2, 0)), ...IDENTITY.slice(2)];
}

/** The source comes first in `clouds`. */
export function planAlign(
  clouds: readonly Pick<CloudLayout, "dimensions">[],
  options?: AlignOptions,
): AlignPlan {
  const checked = checkCall("align", options, ALIGN_OPTIONS);
  checkStart(checked);
  const [{ maxDistance, method, iterations, global, voxelSize, seed }, { dimensions }] = [
    checked,
    clouds[0],
  ];
  for (const cloud of clouds) checkSameDimensions(cloud, clouds[0] as CloudLayout);
  const given = checkRigid("initial", checked.initial ?? IDENTITY);
  const initial = dimensions === 2 ? inPlane(given) : given;
  return { maxDistance, method, initial, iterations, global, voxelSize, seed, dimensions };
}
