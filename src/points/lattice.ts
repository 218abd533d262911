// Quantises points to whole numbers, so that every engine does the same arithmetic.
import { DOUBLE_SLACK, LEAST_SLACK, MOST_SLACK, SINGLE_SLACK } from "./unsorted/kernels/layout.js";

/** The box of a cloud's finite points. */
export interface Bounds {
  readonly min: readonly number[];
  readonly max: readonly number[];
  readonly finite: number;
}

/** A point's steps along an axis are (coordinate - corner) × scale in float64, rounded down. */
export interface Lattice {
  readonly corner: readonly number[];
  /** The scale of x and y, and then that of z. */
  readonly scaleAcross: number;
  readonly scaleUp: number;
}

export function stepsAlong(
  { corner, scaleAcross, scaleUp }: Lattice,
  axis: number,
  at: number,
): number {
  return Math.floor((at - corner[axis]) * (axis < 2 ? scaleAcross : scaleUp));
}

/** The power of two that brings `length` to between 2^(bits - 1) and 2^bits. */
export function scaleFor(length: number, bits: number): number {
  return 2 ** (bits - Math.min(Math.max(Math.ceil(Math.log2(length)), -900), 900));
}

/**
 * Returns the index of the pixel or voxel that holds a coordinate. A coordinate on an edge belongs
 * to the higher one.
 */
export function cellNumber(at: number, cellSize: number, dtype: "float32" | "float64"): number {
  const quotient = at / cellSize;
  const slack = Math.abs(quotient) * (dtype === "float32" ? SINGLE_SLACK : DOUBLE_SLACK);
  return Math.floor(quotient + Math.min(Math.max(slack, LEAST_SLACK), MOST_SLACK)) + 0;
}

/** The pixels of a map along x or y. Their edges lie at whole multiples of `side`, plus `shift`. */
export interface MapAxis {
  /** The `cellNumber` of the first pixel. */
  readonly first: number;
  readonly count: number;
  readonly side: number;
  readonly shift: number;
}

export function centreOf({ first, side, shift }: MapAxis, pixel: number): number {
  return (first + 0.5 + pixel) * side + shift;
}
