// What thinning means, on both engines.
//
// A pixel's level is its distance to the background in half pixels, rounded up. The candidates of round
// n are the simple pixels of level n or less that are no ends. They are then removed one subfield at a
// time, if they are still simple. A subfield holds the pixels whose coordinates have the same parities.
// None of them touch, so the order within it does not matter. Thinning ends when no pixel is left that
// could become a candidate.
import { triple } from "../core/boxes.js";
import type { GridLayout, Triple } from "../core/grid.js";
import type { MaskRule } from "../core/mask.js";
import { metricOf } from "../core/metric.js";
import type { DistancePlan } from "../distance/plan.js";

/** No pixel is nearer to the background than one pixel, which is two levels. */
export const FIRST_LEVEL = 2;
/** From this round on, pixels of any level may be removed. */
export const LAST_LEVEL = 0xffff;

/** Keeps a distance that is a whole number of levels from being rounded up to the next. */
const MARGIN = 1 - 2 ** -17;

/** The outside is background, except along an axis that is one pixel long. */
export function framedPlan({ size, spacing }: GridLayout, rule: MaskRule): DistancePlan {
  const isPoint = size.every((side) => side === 1);
  return {
    rule,
    spacing,
    metric: metricOf(spacing),
    periodic: [false, false, false],
    border: triple((axis) => size[axis] > 1 || (isPoint && axis === 2)),
    multiLabel: false,
  };
}

/** A transform whose distances are in levels, which are halves of the shortest step. */
export function levelPlan(grid: GridLayout, rule: MaskRule): DistancePlan {
  const plan = framedPlan(grid, rule);
  const least = Math.min(...plan.metric.weights.filter((_, axis) => plan.border[axis]));
  return { ...plan, metric: { ...plan.metric, unit: (FIRST_LEVEL * MARGIN) / Math.sqrt(least) } };
}

/** The length of a step along each axis, in the unit of the plan's distances. */
export function stepsOf({ metric }: DistancePlan): Triple {
  return triple((axis) => metric.unit * Math.sqrt(metric.weights[axis]));
}

/** The parities of slice and row, in the order of their turns. Even columns go before odd ones. */
export function rowSubfields([depth]: Triple): [number, number][] {
  return Array.from({ length: depth > 1 ? 4 : 2 }, (_, turn) => [turn >> 1, turn & 1]);
}

/** Pixels by their indices in C order, rising, each with its distance to the background. */
export interface Thinned {
  readonly pixels: Uint32Array;
  readonly radii: Float32Array;
}

export function joinLists(parts: readonly Uint32Array[]): Uint32Array {
  if (parts.length === 1) return parts[0];
  const joined = new Uint32Array(parts.reduce((length, part) => length + part.length, 0));
  parts.reduce((at, part) => (joined.set(part, at), at + part.length), 0);
  return joined;
}
