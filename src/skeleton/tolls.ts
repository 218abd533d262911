// The search for cheapest paths, as both engines define it. It is in whole numbers, so there is one answer.
import type { Triple } from "../core/grid.js";

export const UNREACHED = 0xffffffff;

/** The longest step weighs this much, and a toll is at most `MOST_TOLL`, so `stepCost` stays within 32 bits. */
export const LONGEST_WEIGHT = 2047;
export const MOST_TOLL = 2 ** 20;

export interface TollMap {
  readonly size: Triple;
  /** What it costs to cross each pixel, or 0 for a wall. Walls surround the map, but not an image's slice. */
  readonly tolls: Uint32Array;
  /** For each direction in which pixels have neighbours: how far away the neighbour's index is, and the step's weight. */
  readonly offsets: Int32Array;
  readonly weights: Uint32Array;
}

export function stepCost(weight: number, toll: number, otherToll: number): number {
  return (Math.imul(toll + otherToll, weight) >>> 11) + 1;
}

/** The least cost from `source` to each pixel. Costs above that of `target` may be left too high, and those of walls mean nothing. */
export type Search = (map: TollMap, source: number, target?: number) => Promise<Uint32Array>;
