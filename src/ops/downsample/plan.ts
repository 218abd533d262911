import type { Coordinates } from "../../core/cloud.js";
import { checkCall, type OptionsOf, positive, required } from "../../core/declarations.js";
import type { CallOptions } from "../../core/options.js";
import type { ArrayIn, PointsIn, PositionsIn } from "../../core/places.js";

export interface Downsampled<P = Coordinates, V = Int32Array> {
  /** One centroid a voxel, in order of first point, in the input's type and dimensions. */
  positions: P;
  /** The input's, which makes the result a cloud that other calls take. */
  dimensions: 2 | 3;
  /** Each point's row in `positions`, or -1 for a non-finite point. */
  voxelOf: V;
}

export const DOWNSAMPLE_OPTIONS = {
  /** The side of the voxels. The points in each voxel are replaced by their centroid. */
  voxelSize: required(positive()),
};

export interface DownsampleOptions<Out = Downsampled>
  extends OptionsOf<typeof DOWNSAMPLE_OPTIONS>, CallOptions<Out> {}

export interface DownsampleOperation<P> {
  /** A voxel is `floor(x / voxelSize)` in float64. */
  downsample(
    points: PointsIn<P>,
    options: DownsampleOptions<Downsampled<PositionsIn<P>, ArrayIn<P, Int32Array>>>,
  ): Promise<Downsampled<PositionsIn<P>, ArrayIn<P, Int32Array>>>;
}

/** Returns the voxel size. */
export function planDownsample(options: DownsampleOptions<unknown>): number {
  return checkCall("downsample", options, DOWNSAMPLE_OPTIONS).voxelSize;
}
