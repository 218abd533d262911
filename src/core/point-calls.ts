// The point-cloud calls: their options and results. `point-plans.ts` holds the checks.
import type { Coordinates, Points } from "./cloud.js";
import type { CallOptions } from "./options.js";

/** Points to search from, or the tree's own. */
export type Queries = Points | "self";

/** `k` for each query, by squared distance and then by index, padded with -1 and `Infinity`. */
export interface Neighbors<Indices = Int32Array, Distances = Float32Array> {
  indices: Indices;
  distances: Distances;
}

export interface NearestToOptions {
  /** From 1, the default, to 1,024. */
  k?: number;
  /** Leaves out points beyond this. */
  maxDistance?: number;
  /** Allows distances up to 1 + `epsilon` times the true ones, for speed. */
  epsilon?: number;
}

export interface NearestOptions<Out = Neighbors> extends NearestToOptions, CallOptions<Out> {
  /** With `"self"`: leaves out the query's own index, never its duplicates. */
  excludeSelf?: boolean;
}

export interface CountOptions<Out = Uint32Array> extends CallOptions<Out> {
  /** Inclusive: one number, or one a query. */
  radius: number | ArrayLike<number>;
  excludeSelf?: boolean;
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

export interface WithinOptions<Out = NeighborLists> extends CountOptions<Out> {
  /** Keeps only this many for each query, the nearest. */
  limit?: number;
  /** Orders each list by squared distance and then by index; true by default. */
  sorted?: boolean;
  /** True by default. */
  distances?: boolean;
}

export interface Octree extends Disposable {
  /** The number of points given, the skipped ones included. */
  readonly size: number;
  /** The number of points with a non-finite coordinate, which are never found. */
  readonly skipped: number;
  readonly dimensions: 2 | 3;
  nearest(queries: Queries, options?: NearestOptions): Promise<Neighbors>;
  /** One query, answered at once. CPU trees only. */
  nearestTo(point: ArrayLike<number>, options?: NearestToOptions): Neighbors;
  within(queries: Queries, options: WithinOptions): Promise<NeighborLists>;
  count(queries: Queries, options: CountOptions): Promise<Uint32Array>;
  /** A box is its minimum, then its maximum, inclusive. Each list is in order of index. */
  inBox(boxes: ArrayLike<number>, options?: CallOptions<IndexLists>): Promise<IndexLists>;
  /** Bytes that `loadOctree` of any engine opens. */
  toBytes(): Promise<Uint8Array<ArrayBuffer>>;
  dispose(): void;
}

export interface Clusters<L = Uint32Array> {
  /** 0 is noise. */
  labels: L;
  count: number;
}

export interface ClusterOptions<Out = Clusters> extends CallOptions<Out> {
  radius: number;
  /** Points in reach that make a core point, itself counted. Above 1, the default, it is DBSCAN. */
  minPoints?: number;
  /** Clusters outside these sizes, border points counted, become noise before numbering. */
  minSize?: number;
  maxSize?: number;
}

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
  /** Normals face this point; without it, +z. */
  viewpoint?: ArrayLike<number>;
}

/** Give `k` and `deviations`, or `radius` and `minNeighbors`. A non-finite point is an outlier. */
export interface OutliersOptions<Out = Uint8Array> extends CallOptions<Out> {
  /** A point's score is its mean distance to this many other points, or to all that there are. */
  k?: number;
  /** An outlier scores above the mean plus this many sample deviations; 1 by default. */
  deviations?: number;
  radius?: number;
  /** An outlier has fewer other points than this within `radius`; 1 by default. */
  minNeighbors?: number;
}

export interface Downsampled<P = Coordinates, V = Int32Array> {
  /** One centroid a voxel, in order of first point, in the input's type and dimensions. */
  positions: P;
  /** The input's, which makes the result a cloud that other calls take. */
  dimensions: 2 | 3;
  /** Each point's row in `positions`, or -1 for a non-finite point. */
  voxelOf: V;
}

export interface DownsampleOptions<Out = Downsampled> extends CallOptions<Out> {
  voxelSize: number;
}

/** Non-finite points get `Infinity`, and are left out of `chamfer` and `hausdorff`. */
export interface CloudComparison<A = Float32Array> {
  aToB: A;
  bToA: A;
  /** The sum of the two mean distances. The mean over no point is 0. */
  chamfer: number;
  hausdorff: number;
}

export interface PointCalls {
  buildOctree(points: Points, options?: CallOptions<never>): Promise<Octree>;
  loadOctree(bytes: Uint8Array | ArrayBuffer, options?: CallOptions<never>): Promise<Octree>;
  /** Euclidean clustering or DBSCAN, numbered by each cluster's lowest core index. */
  cluster(points: Points | Octree, options: ClusterOptions): Promise<Clusters>;
  normals(points: Points | Octree, options: NormalsOptions): Promise<Normals>;
  /** 1 for an outlier. */
  outliers(points: Points | Octree, options: OutliersOptions): Promise<Uint8Array>;
  /** A voxel is `floor(x / voxelSize)` in float64. */
  downsample(points: Points, options: DownsampleOptions): Promise<Downsampled>;
  compareClouds(
    a: Points | Octree,
    b: Points | Octree,
    options?: CallOptions<CloudComparison>,
  ): Promise<CloudComparison>;
}
