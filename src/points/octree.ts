// The public tree: its searches, their options and their results. `options.ts` declares the options.
import type { Points } from "../core/cloud.js";
import type { OptionsOf } from "../core/declarations.js";
import type { CallOptions } from "../core/options.js";
import type { Elsewhere, PointsIn } from "../core/places.js";
import type {
  ALONG_RAY_OPTIONS,
  NEAREST_OPTIONS,
  NEAREST_TO_OPTIONS,
  SELF_OPTIONS,
  WITHIN_OF_OPTIONS,
  WITHIN_OPTIONS,
} from "./options.js";

/** Points to search from, or the tree's own. */
export type Queries = Points | "self";

/** `k` for each query, by squared distance and then by index, padded with -1 and `Infinity`. */
export interface Neighbors<Indices = Int32Array, Distances = Float32Array> {
  indices: Indices;
  distances: Distances;
}

export type NearestToOptions = OptionsOf<typeof NEAREST_TO_OPTIONS>;

export interface NearestOptions<Out = Neighbors>
  extends OptionsOf<typeof NEAREST_OPTIONS>, CallOptions<Out> {}

export interface CountOptions<Out = Uint32Array>
  extends OptionsOf<typeof SELF_OPTIONS>, CallOptions<Out> {
  /** Finds the points at this distance or nearer. It is one number, or one for each query. */
  radius: number | ArrayLike<number>;
}

/** Query `i` has the indices from `offsets[i]` up to `offsets[i + 1]`. */
export interface IndexLists<Offsets = Uint32Array, Indices = Int32Array> {
  offsets: Offsets;
  indices: Indices;
}

export interface NeighborLists<
  Offsets = Uint32Array,
  Indices = Int32Array,
  Distances = Float32Array,
> extends IndexLists<Offsets, Indices> {
  /** Absent with `distances: false`. */
  distances?: Distances;
  /** The true number in reach of each query, whatever `limit` kept. */
  counts: Offsets;
}

export interface WithinOptions<Out = NeighborLists>
  extends OptionsOf<Omit<typeof WITHIN_OPTIONS, "radius">>, CountOptions<Out> {}

/** Coordinates in a list, or by name as in three.js. */
export type Point = ArrayLike<number> | { x: number; y: number; z?: number };

/** The minimum and then the maximum in one list, or as in three.js. */
export type Box = ArrayLike<number> | { min: Point; max: Point };

export type WithinOfOptions = OptionsOf<typeof WITHIN_OF_OPTIONS>;

export interface Nearby {
  indices: Int32Array;
  /** Absent with `distances: false`. */
  distances?: Float32Array;
}

export type AlongRayOptions = OptionsOf<typeof ALONG_RAY_OPTIONS>;

export interface RayHit {
  index: number;
  /** From the origin to the ray's place that is nearest to the point. */
  distance: number;
  distanceToRay: number;
}

export interface Octree extends Disposable {
  /** The number of points given, the skipped ones included. */
  readonly size: number;
  /** The number of points with a non-finite coordinate, which are never found. */
  readonly skipped: number;
  readonly dimensions: 2 | 3;
  nearest(queries: Queries, options?: NearestOptions): Promise<Neighbors>;
  /** One query, answered at once, as are the next three. CPU trees only. */
  nearestTo(point: Point, options?: NearestToOptions): Neighbors;
  withinOf(point: Point, options: WithinOfOptions): Nearby;
  /** The indices in the box, inclusive, in order. */
  inBoxOf(box: Box): Int32Array;
  /** The first point along the ray, and the lowest index among equals. */
  alongRay(origin: Point, direction: Point, options: AlongRayOptions): RayHit | undefined;
  within(queries: Queries, options: WithinOptions): Promise<NeighborLists>;
  count(queries: Queries, options: CountOptions): Promise<Uint32Array>;
  /** A box is its minimum, then its maximum, inclusive. Each list is in order of index. */
  inBox(boxes: ArrayLike<number>, options?: CallOptions<IndexLists>): Promise<IndexLists>;
  /** Bytes that `loadOctree` of any engine opens. */
  toBytes(): Promise<Uint8Array<ArrayBuffer>>;
  dispose(): void;
}

export type TreeIn<P> = P extends Elsewhere ? P["tree"] : Octree;

/** Points, or a tree of them, which saves building one. */
export type SearchableIn<P> = PointsIn<P> | TreeIn<P>;
