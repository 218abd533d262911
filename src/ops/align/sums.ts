// What an engine does for an alignment: it moves points, matches each with the target's nearest, and sums.
//
// Lengths are in units of the reach. A match at the distance d has the nearness (1 - d²)², and with the
// residual e the fit 1 / (1 + softness × e²). Its weight, their product, falls to 0 at the reach, so
// the sums do not jump where rounding decides a match. The residual along n has the terms
// (lever × n, n), where the lever is the point's offset from the source's middle, in source radii.
import { MATCH_SUMS } from "../../points/kernels/layout.js";

/** Three rows of four, which take an offset from the source's middle to the target's space. */
export type Pose = readonly (readonly number[])[];

export interface Matching {
  /** The steering points, every fourth of them, their `spreadPoints`, or the whole source. */
  readonly points: "steering" | "few" | "spread" | "all";
  readonly pose: Pose;
  readonly reach: number;
  readonly softness: number;
  /** Those of a match: one along the target's normal, three along the axes, or none. */
  readonly residuals: 0 | 1 | 3;
}

/** Gives the `MATCH_SUMS` of each matching, in any number of parts. */
export type Matcher = (...matchings: Matching[]) => Promise<(Float32Array | Float64Array)[]>;

export interface Sums {
  /** Of the weighted products of the six terms, and of each term with the residual. */
  readonly stiffness: number[][];
  readonly pull: number[];
  /** The matches, and the sum of their squared distances. */
  readonly count: number;
  readonly squares: number;
  /** The sum of the nearness, and the mean and the variance of the fit under that. */
  readonly nearness: number;
  readonly fit: number;
  readonly variance: number;
}

export function everyFourth(points: Float64Array): Float64Array {
  const few = new Float64Array(3 * Math.ceil(points.length / 12));
  for (let at = 0; at < few.length; at++) few[at] = points[4 * at - 3 * (at % 3)];
  return few;
}

function totalsOf(parts: Float32Array | Float64Array): Float64Array {
  const totals = new Float64Array(MATCH_SUMS);
  for (let at = 0; at < parts.length; at++) totals[at % MATCH_SUMS] += parts[at];
  return totals;
}

/** The upper triangle of six rows of seven lies first, row by row. */
function placeOf(i: number, j: number): number {
  return i > j ? placeOf(j, i) : (i * (13 - i)) / 2 + j;
}

export function sumsOf(parts: Float32Array | Float64Array): Sums {
  const totals = totalsOf(parts);
  const product = (i: number, j: number): number => totals[placeOf(i, j)];
  const six = [0, 1, 2, 3, 4, 5];
  const [count, squares, nearness, fits, squaredFits] = totals.subarray(27);
  return {
    stiffness: six.map((i) => six.map((j) => product(i, j))),
    pull: six.map((i) => product(i, 6)),
    count,
    squares,
    nearness,
    fit: fits / nearness,
    variance: Math.max(squaredFits / nearness - (fits / nearness) ** 2, 0),
  };
}

/** The terms of the motions that leave the plane z = 0. */
const OFF_PLANE = [0, 1, 5];

/** For points in a plane: nothing pulls them out of it, and every match resists such a motion fully. */
export function heldInPlane(match: Matcher): Matcher {
  const hold = (parts: Float32Array | Float64Array): Float64Array => {
    const totals = totalsOf(parts);
    for (const term of OFF_PLANE) {
      for (let other = 0; other < 7; other++) totals[placeOf(term, other)] = 0;
      totals[placeOf(term, term)] = sumsOf(totals).nearness;
    }
    return totals;
  };
  return async (...matchings) => (await match(...matchings)).map(hold);
}
