// The GPU engine's interface: every call of `Engine`, again for data that stays on the GPU.
import type { Cloud, Coordinates, Points } from "../core/cloud.js";
import type { TypedArray } from "../core/dtype.js";
import type { GpuInfo } from "../core/engine.js";
import type { Grid } from "../core/grid.js";
import type { Mesh } from "../core/mesh.js";
import type { CallOptions } from "../core/options.js";
import type { AnyArray, AnyGrid, GpuArray, GpuCloud, GpuGrid } from "../gpu/handles.js";
import type { PassTime } from "../gpu/timer.js";
import type { DownloadOptions, WrapOptions, WrapPointsOptions } from "../gpu/transfers.js";
import type { GpuMesh } from "../mesh/gpu/build.js";
import type { DeviceMeshTree } from "../mesh/gpu/tree.js";
import type { ClosestOptions, MeshHits, MeshTree, RaycastOptions } from "../mesh/tree.js";
import { DeviceOctree } from "../points/gpu/octree.js";
import type {
  CountOptions,
  IndexLists,
  NearestOptions,
  NeighborLists,
  Neighbors,
  Octree,
  WithinOptions,
} from "../points/octree.js";
import type { Engine, Operations } from "./operations.js";

type GpuNeighbors = Neighbors<GpuArray, GpuArray>;
type GpuNeighborLists = NeighborLists<GpuArray, GpuArray, GpuArray>;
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

type GpuMeshHits = MeshHits<GpuArray, GpuCloud, GpuArray>;

/** A tree of a mesh on the GPU. Results go where the queries are. */
export type GpuMeshTree = {
  closest(points: GpuCloud, options?: ClosestOptions<GpuMeshHits>): Promise<GpuMeshHits>;
  contains(points: GpuCloud, options?: CallOptions<GpuArray>): Promise<GpuArray>;
  raycast(
    rays: { origins: GpuCloud; directions: GpuCloud },
    options?: RaycastOptions<GpuMeshHits>,
  ): Promise<GpuMeshHits>;
} & Omit<MeshTree, "closestTo" | "containsPoint" | "castRay">;

interface Handles {
  mesh: GpuMesh;
  meshTree: GpuMeshTree;
  grid: GpuGrid;
  array: GpuArray;
  points: GpuCloud;
  positions: GpuCloud;
  tree: GpuOctree;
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
  download(grid: GpuGrid, options?: DownloadOptions): Promise<Grid>;
  download(array: GpuArray, options?: CallOptions<TypedArray>): Promise<TypedArray>;
  download(points: GpuCloud, options?: CallOptions<Cloud>): Promise<Cloud>;
  /** Adopts a buffer of the engine's device, which stays the caller's to destroy. Synchronous. */
  wrap(buffer: GPUBuffer, options: WrapOptions): GpuGrid;
  wrapPoints(buffer: GPUBuffer, options?: WrapPointsOptions): GpuCloud;
  /** Times each pass of the calls that `work` makes. The device needs `timestamp-query`. */
  profile<T>(work: () => Promise<T>): Promise<{ result: T; passes: PassTime[] }>;
}

export type GpuEngine = Engine & Omit<Operations<Handles>, "loadOctree"> & GpuCalls;

/** What the GPU code takes and gives. Each call gives its results where its input is. */
export interface Anywhere {
  grid: AnyGrid;
  array: AnyArray;
  points: Points | GpuCloud;
  positions: Coordinates | GpuCloud;
  tree: DeviceOctree;
  mesh: Mesh | GpuMesh;
  meshTree: DeviceMeshTree;
}
