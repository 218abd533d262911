import type { CloudLayout } from "../../core/cloud.js";
import {
  checkCall,
  choice,
  finite,
  length,
  list,
  type Option,
  type OptionsOf,
  whole,
} from "../../core/declarations.js";
import { invalid } from "../../core/errors.js";
import type { CallOptions } from "../../core/options.js";
import type { ArrayIn } from "../../core/places.js";
import type { Point, SearchableIn } from "../../points/octree.js";
import { MAX_K } from "../../points/options.js";
import { checkPoint } from "../../points/plan.js";

/** NaN where a point has fewer than 3 neighbours, itself counted. */
export interface Normals<A = Float32Array> {
  /** Unit vectors, interleaved xyz. */
  normals: A;
  /** The least eigenvalue over their sum; 0 where all neighbours coincide. */
  curvature: A;
}

/** A list of three finite numbers. A call may also give them as `{ x, y, z }`. */
function point(): Option<Point> {
  const numbers = list(finite());
  return { ...numbers, check: (name, value) => numbers.check(name, checkPoint(name, value, 3)) };
}

export const VIEWPOINT_OPTIONS = {
  /** The x, y and z of a point that all normals face, such as the scanner's position. */
  viewpoint: point(),
};

export const NORMALS_OPTIONS = {
  /** Fits each normal to this many of the nearest points. Give either this or a radius. */
  k: whole(1, MAX_K),
  /** Fits each normal to the points within this distance. */
  radius: length(),
  ...VIEWPOINT_OPTIONS,
  /** Chooses the side of the normals when there is no viewpoint. Each faces +z unless this is "surface", which makes them agree along each surface. */
  orient: choice("up", "surface"),
};

export interface NormalsOptions<Out = Normals>
  extends OptionsOf<typeof NORMALS_OPTIONS>, CallOptions<Out> {}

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
  const checked = checkCall("normals", options, NORMALS_OPTIONS);
  const { k, radius, orient } = checked;
  if (dimensions !== 3) throw invalid("normals need xyz points, but these have 2 dimensions");
  if ((k === undefined) === (radius === undefined)) {
    throw invalid(
      (name) => `normals needs either ${name("k")} or ${name("radius")}: give one of them`,
    );
  }
  const viewpoint = checked.viewpoint as number[] | undefined;
  if (orient && viewpoint) {
    throw invalid(
      (name) => `${name("viewpoint")} gives each normal its side: leave out ${name("orient")}`,
    );
  }
  const followsSurface = orient === "surface";
  return { ...(k === undefined ? { radius: radius! } : { k }), viewpoint, followsSurface };
}
