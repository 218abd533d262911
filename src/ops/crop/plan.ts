import { type Box, cellsIn } from "../../core/boxes.js";
import { checkCropBox, CROP_BOX } from "../../core/crop-box.js";
import { checkCall, type OptionsOf, required } from "../../core/declarations.js";
import type { TypedArray } from "../../core/dtype.js";
import type { Grid, GridLayout } from "../../core/grid.js";
import type { CallOptions } from "../../core/options.js";
import type { GridIn } from "../../core/places.js";

export const CROP_OPTIONS = {
  /** The start and the end of the part along each axis, in pixels, slowest axis first. The end is left out. */
  box: required(CROP_BOX),
};

export interface CropOptions<Out = Grid> extends OptionsOf<typeof CROP_OPTIONS>, CallOptions<Out> {}

export interface CropOperation<P> {
  /** A copy of a part of the grid. `croppedMeta` of `vicinal/io` gives its place in the world. */
  crop<T extends TypedArray>(
    grid: GridIn<P, T>,
    options: CropOptions<GridIn<P>>,
  ): Promise<GridIn<P, T>>;
}

/** A box of a grid as a view of the grid's memory. */
export function viewOfBox<G extends GridLayout>(grid: G, { start, size }: Box): G {
  const offset = start.reduce((index, at, axis) => index + at * grid.stride[axis], grid.offset);
  return { ...grid, shape: size.slice(-grid.shape.length), size, offset, cells: cellsIn(size) };
}

export function planCrop<G extends GridLayout>(grid: G, options: CropOptions<unknown>): G {
  const { box } = checkCall("crop", options, CROP_OPTIONS);
  return viewOfBox(grid, checkCropBox(box, grid.shape));
}
