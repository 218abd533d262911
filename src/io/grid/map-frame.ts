// Where the pixels of a map lie, for work that matches maps by place.
import { invalid } from "../../core/errors.js";
import { showShape } from "../../core/grid.js";
import type { GridFile } from "../types.js";
import { placementOf } from "./placement.js";

/** The pixels along x or y. */
export interface FrameAxis {
  readonly count: number;
  /** The centre of the first pixel, and the step to the next, which may be negative. */
  readonly start: number;
  readonly step: number;
}

/** Along x, and along y. A map that names no place starts at 0. */
export function frameOf(
  { shape, spacing, meta }: Pick<GridFile, "shape" | "spacing" | "meta">,
  path: string,
): FrameAxis[] {
  if (shape.length !== 2)
    throw invalid(`${path} is ${showShape(shape)}, but a map has two axes: take one slice`);
  const rows = placementOf(meta);
  if (rows[0][1] !== 0 || rows[1][0] !== 0)
    throw invalid(`the pixels of ${path} are turned against x and y: warp it to north up first`);
  const isPlaced = meta.affine ?? meta.tiff?.geoTags;
  return [0, 1].map((axis) => ({
    count: shape[1 - axis],
    start: rows[axis][2],
    step: isPlaced ? rows[axis][axis] : (spacing?.[1 - axis] ?? 1),
  }));
}

/** The outer edges of the first and the last pixel, lower one first. */
export function edgesOf({ count, start, step }: FrameAxis): [number, number] {
  const ends = [start - step / 2, start + (count - 0.5) * step];
  return [Math.min(...ends), Math.max(...ends)];
}
