// The public tree of a mesh, and what both engines check and derive for it.
import { type Cloud, type CloudLayout, type Coordinates, type Points } from "../core/cloud.js";
import { checkCall, flag, length, type OptionsOf, orElse } from "../core/declarations.js";
import { dtypeOf } from "../core/dtype.js";
import { invalid, show } from "../core/errors.js";
import { checkTriangleCount } from "../core/mesh.js";
import type { CallOptions } from "../core/options.js";
import type { Point } from "../points/octree.js";
import { LATTICE_STEPS } from "./kernels/layout.js";

/** For each query, a point of the mesh. Without one it has the triangle -1, an infinite distance and NaN for the rest. */
export interface MeshHits<Distances = Float32Array, Positions = Coordinates, Numbers = Int32Array> {
  distances: Distances;
  /** Float64 if the mesh or the queries are. */
  positions: Positions;
  triangles: Numbers;
  /** If they were asked for, the unit normals of those triangles as they are wound. One without area has 0. */
  normals?: Distances;
}

export interface MeshHit {
  distance: number;
  position: number[];
  triangle: number;
  normal?: number[];
}

export const RAYCAST_OPTIONS = {
  /** Looks no farther than this. */
  maxDistance: orElse(length(), Infinity),
  /** Also gives the normals of the triangles that are found. */
  normals: flag(),
};

export const CLOSEST_OPTIONS = {
  ...RAYCAST_OPTIONS,
  /** Makes the distances negative inside the mesh. */
  signed: flag(),
};

export interface RaycastOptions<Out = MeshHits>
  extends OptionsOf<typeof RAYCAST_OPTIONS>, CallOptions<Out> {}
export interface ClosestOptions<Out = MeshHits>
  extends OptionsOf<typeof CLOSEST_OPTIONS>, CallOptions<Out> {}

/** Six numbers for each ray, its origin and then its direction; or those as two clouds. */
export type Rays<P = Points> = Coordinates | { origins: P; directions: P };

export interface MeshFacts {
  /** The number of triangles. */
  readonly size: number;
  /** Every edge has an even number of triangles, where equal vertices count as one. */
  readonly closed: boolean;
  /** The least and the greatest x, y and z of the vertices. */
  readonly box: { readonly min: readonly number[]; readonly max: readonly number[] };
}

export interface MeshTree extends MeshFacts, Disposable {
  /** The nearest point of the mesh to each point. */
  closest(points: Points, options?: ClosestOptions): Promise<MeshHits>;
  /** 1 for each point that lies inside the mesh. */
  contains(points: Points, options?: CallOptions<Uint8Array>): Promise<Uint8Array>;
  /** The first triangle that each ray hits, from either side. A direction may have any length. */
  raycast(rays: Rays, options?: RaycastOptions): Promise<MeshHits>;
  /** Answers one query at once. Only a tree of the CPU has these three. */
  closestTo(point: Point, options?: OptionsOf<typeof CLOSEST_OPTIONS>): MeshHit | undefined;
  containsPoint(point: Point): boolean;
  castRay(
    origin: Point,
    direction: Point,
    options?: OptionsOf<typeof RAYCAST_OPTIONS>,
  ): MeshHit | undefined;
  dispose(): void;
}

export interface SearchPlan {
  readonly maxDistance: number;
  readonly normals: boolean;
  readonly signed?: boolean;
}

export const planClosest = (options?: ClosestOptions<unknown>): SearchPlan =>
  checkCall("closest", options, CLOSEST_OPTIONS);
export const planRaycast = (options?: RaycastOptions<unknown>): SearchPlan =>
  checkCall("raycast", options, RAYCAST_OPTIONS);

export function checkSpatial<C extends CloudLayout>(cloud: C, name: string): C {
  if (cloud.dimensions === 3) return cloud;
  throw invalid(`${name} must have x, y and z, but have 2 dimensions`);
}

/** Gives the origins and the directions. */
export function checkRays<P, C extends CloudLayout>(
  rays: Rays<P>,
  check: (points: P | Cloud, name: string) => C,
): [C, C] {
  if (dtypeOf(rays)) {
    const positions = rays as Coordinates;
    const part = (positionOffset: number): C =>
      check({ positions, stride: 6, positionOffset }, "rays");
    return [part(0), part(3)];
  }
  const given = (rays ?? {}) as { origins: P; directions: P };
  if (!given.origins || !given.directions) {
    throw invalid(
      `rays must be six numbers each in a typed array, or { origins, directions }, but are ${show(rays)}`,
    );
  }
  const [origins, directions] = (["origins", "directions"] as const).map((name) =>
    checkSpatial(check(given[name], name), name),
  );
  if (origins.size === directions.size) return [origins, directions];
  throw invalid(
    `rays have ${origins.size} origins and ${directions.size} directions: give one of each for every ray`,
  );
}

/** A tree of so many fits the memory of WebAssembly. */
const MOST_TREE_TRIANGLES = 2 ** 25;

export function checkTreeSize(triangles: number): void {
  if (triangles === 0)
    throw invalid("the mesh has no triangles, so nothing is near it or inside it");
  checkTriangleCount(triangles, MOST_TREE_TRIANGLES);
}

/** Each six numbers are the least x, y and z of some points, and the negated greatest. */
export function boxOfParts(parts: Float64Array): MeshFacts["box"] {
  const ends = Array<number>(6).fill(Infinity);
  parts.forEach((value, at) => (ends[at % 6] = Math.min(ends[at % 6], value)));
  return { min: ends.slice(0, 3).map((end) => end + 0), max: ends.slice(3).map((end) => 0 - end) };
}

/** The cube that a tree's lattice fills. Its side is 2 to the power `exponent`. */
export interface Cube {
  readonly origin: readonly number[];
  readonly exponent: number;
}

/** The squares of a triangle's area must stay within the range of float64. */
const LARGEST_EXPONENT = 100;

/** The box's low corner lies in the middle of the first step, so round coordinates fall on the lattice. */
export function cubeAround({ min, max }: MeshFacts["box"]): Cube {
  const size = Math.max(...max.map((end, axis) => end - min[axis]));
  const exponent = size > 0 ? Math.ceil(Math.log2(size * (1 + 4 / LATTICE_STEPS))) : 0;
  if (Math.abs(exponent) > LARGEST_EXPONENT) {
    throw invalid(`the mesh has the size ${size}, which is not between 1e-30 and 1e30: scale it`);
  }
  return { origin: min.map((end) => end - 2 ** exponent / LATTICE_STEPS / 2), exponent };
}

const TREES = new WeakSet<object>();

/** Lets `isMeshTree` know a tree of either engine, without loading that engine. */
export function registerMeshTree(tree: object): void {
  TREES.add(tree);
}

export function isMeshTree(value: unknown): value is MeshTree {
  return TREES.has(value as object);
}
