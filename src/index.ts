export { type CpuEngine, type CpuOptions, openCpu } from "./engine/cpu.js";
export * from "./engine/functions.js";
export { isEngineFailure, VicinalError, type VicinalErrorCode } from "./core/errors.js";
export { deserializeError, type SerializedError, serializeError } from "./core/serialized-error.js";
export { fromImageData, type FromImageDataOptions } from "./core/image-data.js";
export { toImageData, type ToImageDataOptions } from "./core/image-data.js";
export { otsu } from "./core/otsu.js";
export { type RegionRow, tableRows } from "./core/table-rows.js";
export { type Face, faceMask, tortuosity } from "./ops/geodesic-distance/tortuosity.js";
export { select } from "./points/select.js";
export { transform } from "./points/transform.js";
export { where } from "./points/where.js";

export type { Cloud, Clusters, Coordinates, Points } from "./core/cloud.js";
export type { DType, TypedArray } from "./core/dtype.js";
export type { CpuInfo, EngineInfo, GpuInfo } from "./core/engine.js";
export type { Grid } from "./core/grid.js";
export type { RgbaImage } from "./core/image.js";
export type { MaskOptions } from "./core/mask.js";
export type { Matrix } from "./core/matrix.js";
export type { CallOptions } from "./core/options.js";
export type { IntensityColumns, RegionTable, ShapeColumns } from "./core/table.js";
export type { DistanceOptions, SignedDistanceOptions } from "./distance/plan.js";
export type { Engine } from "./engine/operations.js";
export type { Connectivity, Labels } from "./label/plan.js";
export type {
  AlongRayOptions,
  Box,
  CountOptions,
  IndexLists,
  Nearby,
  NearestOptions,
  NearestToOptions,
  NeighborLists,
  Neighbors,
  Octree,
  Point,
  Queries,
  RayHit,
  WithinOfOptions,
  WithinOptions,
} from "./points/octree.js";
