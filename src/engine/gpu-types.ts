// The GPU engine's interface: every call of `Engine`, again for data that stays on the GPU.
import type { Cloud, Points } from "../core/cloud.js";
import type {
  DistanceOptions,
  ExpandLabelsOptions,
  MorphologyOptions,
  SignedDistanceOptions,
  Voronoi,
  VoronoiOptions,
} from "../core/distance-calls.js";
import type { TypedArray } from "../core/dtype.js";
import type { Engine, GpuInfo } from "../core/engine.js";
import type { Grid } from "../core/grid.js";
import type {
  ClearBorderOptions,
  FillHolesOptions,
  KeepLargestOptions,
  LabelOptions,
  Labels,
  MeasureOptions,
  RegionsOptions,
} from "../core/label-calls.js";
import type { CallOptions } from "../core/options.js";
import type {
  CloudComparison,
  ClusterOptions,
  Clusters,
  CountOptions,
  Downsampled,
  DownsampleOptions,
  IndexLists,
  NearestOptions,
  NeighborLists,
  Neighbors,
  Normals,
  NormalsOptions,
  Octree,
  OutliersOptions,
  WithinOptions,
} from "../core/point-calls.js";
import type { RegionTable } from "../core/table.js";
import type { GpuArray, GpuCloud, GpuGrid } from "../gpu/handles.js";
import type { PassTime } from "../gpu/timer.js";
import type { WrapOptions, WrapPointsOptions } from "../gpu/transfers.js";

type GpuNeighbors = Neighbors<GpuArray, GpuArray>;
type GpuNeighborLists = NeighborLists<GpuArray, GpuArray, GpuArray>;
type GpuVoronoi = Voronoi<GpuGrid, GpuGrid>;

interface HandleSearches<Queries> {
  nearest(queries: Queries, options?: NearestOptions<GpuNeighbors>): Promise<GpuNeighbors>;
  within(queries: Queries, options: WithinOptions<GpuNeighborLists>): Promise<GpuNeighborLists>;
  count(queries: Queries, options: CountOptions<GpuArray>): Promise<GpuArray>;
}

/** A tree of a `GpuCloud`. Results go where the queries are, so `"self"` gives handles. */
export type GpuOctree = HandleSearches<GpuCloud | "self"> & {
  nearest(queries: Points, options?: NearestOptions): Promise<Neighbors>;
  within(queries: Points, options: WithinOptions): Promise<NeighborLists>;
  count(queries: Points, options: CountOptions): Promise<Uint32Array>;
  inBox(boxes: ArrayLike<number>, options?: CallOptions<IndexLists>): Promise<IndexLists>;
} & Pick<Octree, "size" | "skipped" | "dimensions" | "toBytes" | "dispose"> &
  Disposable;

type GpuPoints = GpuCloud | GpuOctree;

interface HandleCalls {
  label(grid: GpuGrid, options?: LabelOptions<Labels<GpuGrid>>): Promise<Labels<GpuGrid>>;
  regions(
    grid: GpuGrid,
    options?: RegionsOptions<Grid | GpuGrid>,
  ): Promise<RegionTable<Uint32Array>>;
  measure(labels: GpuGrid, options?: MeasureOptions<Grid | GpuGrid>): Promise<RegionTable>;
  fillHoles(grid: GpuGrid, options?: FillHolesOptions<GpuGrid>): Promise<GpuGrid>;
  clearBorder(grid: GpuGrid, options?: ClearBorderOptions<GpuGrid>): Promise<GpuGrid>;
  keepLargest(grid: GpuGrid, options?: KeepLargestOptions<GpuGrid>): Promise<GpuGrid>;
  distanceTransform(grid: GpuGrid, options?: DistanceOptions<GpuGrid>): Promise<GpuGrid>;
  squaredDistanceTransform(grid: GpuGrid, options?: DistanceOptions<GpuGrid>): Promise<GpuGrid>;
  voronoi(grid: GpuGrid, options?: VoronoiOptions<GpuVoronoi>): Promise<GpuVoronoi>;
  signedDistance(grid: GpuGrid, options?: SignedDistanceOptions<GpuGrid>): Promise<GpuGrid>;
  expandLabels(labels: GpuGrid, options: ExpandLabelsOptions<GpuGrid>): Promise<GpuGrid>;
  dilate(grid: GpuGrid, options: MorphologyOptions<GpuGrid>): Promise<GpuGrid>;
  erode(grid: GpuGrid, options: MorphologyOptions<GpuGrid>): Promise<GpuGrid>;
  opening(grid: GpuGrid, options: MorphologyOptions<GpuGrid>): Promise<GpuGrid>;
  closing(grid: GpuGrid, options: MorphologyOptions<GpuGrid>): Promise<GpuGrid>;
  buildOctree(points: GpuCloud, options?: CallOptions<never>): Promise<GpuOctree>;
  cluster(
    points: GpuPoints,
    options: ClusterOptions<Clusters<GpuArray>>,
  ): Promise<Clusters<GpuArray>>;
  normals(
    points: GpuPoints,
    options: NormalsOptions<Normals<GpuArray>>,
  ): Promise<Normals<GpuArray>>;
  outliers(points: GpuPoints, options: OutliersOptions<GpuArray>): Promise<GpuArray>;
  downsample(
    points: GpuCloud,
    options: DownsampleOptions<Downsampled<GpuCloud, GpuArray>>,
  ): Promise<Downsampled<GpuCloud, GpuArray>>;
  compareClouds(
    a: GpuPoints,
    b: GpuPoints,
    options?: CallOptions<CloudComparison<GpuArray>>,
  ): Promise<CloudComparison<GpuArray>>;
}

export interface GpuMemory {
  /** Storage buffers created since the engine was opened. */
  allocations: number;
  /** What the engine holds now, in handles and in its pool. */
  bytes: number;
  /** The most that the last call held at once, beyond its input and output. */
  scratchBytes: number;
}

interface GpuCalls {
  readonly info: GpuInfo;
  readonly device: GPUDevice;
  readonly memory: GpuMemory;
  upload(grid: Grid, options?: CallOptions<GpuGrid>): Promise<GpuGrid>;
  uploadPoints(points: Points, options?: CallOptions<never>): Promise<GpuCloud>;
  download(grid: GpuGrid, options?: CallOptions<Grid>): Promise<Grid>;
  download(array: GpuArray, options?: CallOptions<TypedArray>): Promise<TypedArray>;
  download(points: GpuCloud, options?: CallOptions<Cloud>): Promise<Cloud>;
  /** Adopts a buffer of the engine's device, which stays the caller's to destroy. Synchronous. */
  wrap(buffer: GPUBuffer, options: WrapOptions): GpuGrid;
  wrapPoints(buffer: GPUBuffer, options?: WrapPointsOptions): GpuCloud;
  /** Times each pass of the calls that `work` makes. The device needs `timestamp-query`. */
  profile<T>(work: () => Promise<T>): Promise<{ result: T; passes: PassTime[] }>;
}

export type GpuEngine = Engine & HandleCalls & GpuCalls;
