// Chooses the cheapest form of `heights.wgsl` that is exact enough for a transform.
import { show, tooLarge } from "../../core/errors.js";
import type { Triple } from "../../core/grid.js";
import type { Uniforms } from "../../gpu/encoder.js";
import { wordsOf } from "../../gpu/grids.js";
import type { Constants } from "../../gpu/shader.js";
import { type DistancePlan, NO_SQUARED_DISTANCE } from "../plan.js";

/**
 * How the last pass converts the heights. With `squaredLimit`, a cell beyond it gets -1, and any
 * other gets its site or 0.
 */
export type Finish =
  | { readonly kind: "distance"; readonly subtract?: boolean }
  | { readonly kind: "squared" }
  | { readonly kind: "near"; readonly squaredLimit: number };

export interface Arithmetic {
  readonly constants: Constants;
  readonly heightBytes: number;
  /** Heights are one word, and leave the room below `CEILING` that `staircase.wgsl` needs. */
  readonly hasHeadroom: boolean;
  /**
   * A result may reach the ceiling. The passes then set `overflow`, and the transform must be
   * repeated.
   */
  readonly mayPassCeiling: boolean;
  /** Heights are integers of one word. */
  readonly isNarrow: boolean;
  readonly weights: readonly (readonly number[])[];
  readonly finishing: Uniforms;
}

const LARGEST_FLOAT = 2 ** 127;

/** As in `heights.wgsl`. Up to this weight, the sums of a saturating staircase stay below 2³¹. */
const SATURATED = 2 ** 29;
const HEAVIEST_SATURATING_WEIGHT = 2 ** 22;

/**
 * `maySaturate` means that every axis can use the staircase pass, and that the caller will retry
 * after an overflow.
 */
export function arithmeticFor(
  size: Triple,
  { metric, periodic, spacing }: DistancePlan,
  finish: Finish,
  { maySaturate }: { maySaturate: boolean },
): Arithmetic {
  // Any weight above 2³² overflows a squared distance, so a smaller one can stand in for it.
  const weights = metric.weights.map((weight) =>
    finish.kind === "squared" ? Math.min(weight, 2 ** 32) : weight,
  );
  const squareOver = (cellsAlong: (axis: number) => number): number =>
    weights.reduce((sum, weight, axis) => sum + weight * cellsAlong(axis) ** 2, 0);
  const highest = squareOver((axis) => size[axis] * (periodic[axis] ? 2 : 1));
  const largestProduct = 2 * highest * Math.max(...size);
  const hasHeadroom = highest < 2 ** 31 && squareOver((axis) => size[axis] + 8) < 2 ** 30;
  const SATURATE =
    maySaturate && !hasHeadroom && Math.max(...weights) <= HEAVIEST_SATURATING_WEIGHT;
  const ROUNDED = !SATURATE && highest >= 2 ** 62;
  const WIDE = !SATURATE && !ROUNDED && highest >= 2 ** 31;
  if (ROUNDED && (finish.kind === "squared" || largestProduct > LARGEST_FLOAT)) {
    throw tooLarge(
      `the spacing ${show(spacing)} is too uneven for the GPU at this size: use the CPU`,
    );
  }

  const bitsOf = (height: number): number[] =>
    ROUNDED ? wordsOf("float32", height) : wordsOf("uint64", BigInt(height));
  const withSteps = (weight: number): number[] => [
    weight,
    Math.floor(Math.sqrt(SATURATED / weight)) + 1,
  ];
  const ceiling = SATURATE ? SATURATED - 1 : ROUNDED ? LARGEST_FLOAT : WIDE ? 2 ** 62 : 2 ** 31;
  const limits = {
    distance: Infinity,
    squared: Math.floor((NO_SQUARED_DISTANCE - 1) / metric.unit ** 2),
    near: finish.kind === "near" ? finish.squaredLimit : 0,
  };
  return {
    hasHeadroom: hasHeadroom || SATURATE,
    mayPassCeiling: SATURATE && (finish.kind !== "near" || limits.near > ceiling),
    isNarrow: !WIDE && !ROUNDED,
    constants: { WIDE, ROUNDED, SATURATE, SMALL_PRODUCTS: largestProduct < 2 ** 31 },
    heightBytes: WIDE ? 8 : 4,
    weights: weights.map(SATURATE ? withSteps : bitsOf),
    finishing: {
      limit: bitsOf(Math.min(limits[finish.kind], ceiling)),
      unit: metric.unit,
      squaredUnit: metric.unit ** 2,
    },
  };
}
