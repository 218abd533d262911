import type { CloudLayout } from "../../core/cloud.js";
import { invalid, invalidOption, show } from "../../core/errors.js";
import {
  type CallOptions,
  checkFinite,
  checkLength,
  checkOptions,
  checkWhole,
} from "../../core/options.js";
import type { ArrayIn } from "../../core/places.js";
import type { Point, SearchableIn } from "../../points/octree.js";
import { checkPoint, MAX_K } from "../../points/plan.js";

/** NaN where a point has fewer than 3 neighbours, itself counted. */
export interface Normals<A = Float32Array> {
  /** Unit vectors, interleaved xyz. */
  normals: A;
  /** The least eigenvalue over their sum; 0 where all neighbours coincide. */
  curvature: A;
}

export interface NormalsOptions<Out = Normals> extends CallOptions<Out> {
  /** Give this or `radius`. */
  k?: number;
  radius?: number;
  /** Normals face this point. */
  viewpoint?: Point;
  /** Without a viewpoint: each normal faces +z, by default, or they agree along each surface. */
  orient?: "up" | "surface";
}

export interface NormalsOperation<P> {
  normals(
    points: SearchableIn<P>,
    options: NormalsOptions<Normals<ArrayIn<P, Float32Array>>>,
  ): Promise<Normals<ArrayIn<P, Float32Array>>>;
}

export type NormalsPlan = ({ readonly k: number } | { readonly radius: number }) & {
  readonly viewpoint: readonly number[] | undefined;
  readonly followsSurface?: boolean;
};

export function planNormals(
  { dimensions }: Pick<CloudLayout, "dimensions">,
  options: NormalsOptions<unknown>,
): NormalsPlan {
  const checked = checkOptions("normals", options, ["k", "radius", "viewpoint", "orient"]);
  if (dimensions !== 3) throw invalid("normals need xyz points, but these have 2 dimensions");
  if ((checked.k === undefined) === (checked.radius === undefined)) {
    throw invalid(
      (name) => `normals needs either ${name("k")} or ${name("radius")}: give one of them`,
    );
  }
  const viewpoint =
    checked.viewpoint === undefined ? undefined : checkPoint("viewpoint", checked.viewpoint, 3);
  viewpoint?.forEach((coordinate) => checkFinite("each number of viewpoint", coordinate));
  const { orient } = checked;
  if (orient !== undefined && orient !== "up" && orient !== "surface") {
    throw invalidOption("orient", `must be "up" or "surface", but is ${show(orient)}`);
  }
  if (orient && viewpoint) {
    throw invalid(
      (name) => `${name("viewpoint")} gives each normal its side: leave out ${name("orient")}`,
    );
  }
  const followsSurface = orient === "surface";
  return checked.k === undefined
    ? { radius: checkLength("radius", checked.radius), viewpoint, followsSurface }
    : { k: checkWhole("k", checked.k, 1, MAX_K), viewpoint, followsSurface };
}
