// The surface cells of a grid's labels: those with a face on another value or on the outside.
//
// They are sorted by key and then by Morton code, so each label's cells are consecutive, and so are
// cells near each other. A binary tree of boxes lies over the whole list. A search starts where the
// query's own code would stand among its label's cells, and works outward over ever larger nodes.
import { leavesFor } from "../boxes/tree.js";
import type { TypedArray } from "../core/dtype.js";
import { type GridLayout, toTriple, type Triple } from "../core/grid.js";
import { valuesAtRank } from "../core/ranks.js";
import { LEAF_CELLS } from "./kernels/layout.js";
import { type Keying, valuesOfKeys } from "./keys.js";

/** A sorted list's labels, and where each starts in it, with the list's length after the last. */
export interface Segments {
  readonly labels: TypedArray;
  readonly starts: Uint32Array;
}

/** `keys` has the key of each listed cell at every `step`-th place. */
export function segmentsOf(keying: Keying, keys: Uint32Array, step: number): Segments {
  const [starts, count] = [[] as number[], keys.length / step];
  for (let start = 0; start < count;) {
    starts.push(start);
    // The keys are sorted, so a segment's end is found by jumps that double and then halve.
    const isSame = (at: number): boolean =>
      at < count && keys[at * step] === keys[starts.at(-1)! * step];
    let jump = 1;
    for (; isSame(start + jump); jump *= 2) start += jump;
    while ((jump /= 2) >= 1) if (isSame(start + jump)) start += jump;
    start++;
  }
  const own = Uint32Array.from(starts, (start) => keys[start * step]);
  starts.push(count);
  return { labels: valuesOfKeys(keying, own), starts: Uint32Array.from(starts) };
}

/** For each of two grids and each of its labels in order, the row of its partner in the other, or -1. */
export type Partners = readonly [Int32Array, Int32Array];

/**
 * Four words for each label of `queries`: its first query, and the start and end of its `points`. Those
 * are its partner's, or else those of the same label.
 */
export function pairSegments(
  queries: Segments,
  points: Segments,
  partners?: Int32Array,
): Uint32Array {
  const rows = new Uint32Array(4 * queries.labels.length);
  for (let row = 0, other = 0; row < queries.labels.length; row++) {
    if (partners) other = partners[row];
    else while (points.labels[other] < queries.labels[row]) other++;
    rows[4 * row] = queries.starts[row];
    // The two grids may differ in type, and a bigint equals a number only loosely.
    if (partners ? other < 0 : points.labels[other] != queries.labels[row]) continue;
    rows[4 * row + 1] = points.starts[other];
    rows[4 * row + 2] = points.starts[other + 1];
  }
  return rows;
}

export function pixelLeaves(points: number): number {
  return leavesFor(points, LEAF_CELLS);
}

/**
 * Squared distances are measured in units of the shortest side of a cell, which is returned as
 * `unit`.
 */
export function searchMetricOf({ spacing = [1, 1] }: Pick<GridLayout, "spacing">): {
  weights: Triple;
  unit: number;
} {
  const unit = Math.min(...spacing);
  return {
    weights: toTriple(
      spacing.map((step) => (step / unit) ** 2),
      1,
    ),
    unit,
  };
}

/** One grid's surface cells, each with its squared distance to its label's surface in the other. */
export interface SurfaceSquares extends Segments {
  readonly squares: Float32Array;
}

/** Where the 95th percentile lies among this many sorted values. */
export function percentilePlace(count: number): number {
  return 0.95 * (count - 1);
}

/** Interpolates, as NumPy does, between the roots of the squares on both sides of a place. */
export function rootBetween(lowSquare: number, highSquare: number, place: number): number {
  const [low, high] = [Math.sqrt(lowSquare), Math.sqrt(highSquare)];
  return place % 1 === 0 || low === Infinity ? low : low + (high - low) * (place % 1);
}

/** The 95th percentile of the roots. It reorders the squares. */
export function percentileOf(squares: Float32Array): number {
  const place = percentilePlace(squares.length);
  return rootBetween(...valuesAtRank(squares, Math.floor(place)), place);
}
