import { triple } from "../core/boxes.js";
import { type GridLayout, toTriple, type Triple } from "../core/grid.js";

/** Lets 0.3 reach three pixels of 0.1, which it does not in float64. */
const ROUNDING = 1e-12;

/** How many pixels a box of this radius takes to each side, along each axis. */
export function radiiInPixels({ spacing = [1, 1] }: GridLayout, radius: number): Triple {
  const steps = toTriple(spacing, 1);
  return triple((axis) => Math.floor((radius * (1 + ROUNDING)) / steps[axis]));
}
