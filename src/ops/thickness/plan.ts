import { triple } from "../../core/boxes.js";
import { checkCall, type OptionsOf } from "../../core/declarations.js";
import { tooLarge, type VicinalError } from "../../core/errors.js";
import type { Grid, GridLayout } from "../../core/grid.js";
import { MASK_OPTIONS } from "../../core/mask.js";
import type { Metric } from "../../core/metric.js";
import type { CallOptions } from "../../core/options.js";
import type { GridIn } from "../../core/places.js";
import {
  BORDER_OPTIONS,
  type DistancePlan,
  sitePlan,
  SPACING_OPTIONS,
} from "../../distance/plan.js";

export const THICKNESS_OPTIONS = { ...MASK_OPTIONS, ...SPACING_OPTIONS, ...BORDER_OPTIONS };

export interface ThicknessOptions<Out = Grid<Float32Array>>
  extends OptionsOf<typeof THICKNESS_OPTIONS>, CallOptions<Out> {}

export interface ThicknessOperation<P> {
  /** For each cell, the diameter of the widest ball inside the foreground that covers it. */
  thickness(
    grid: GridIn<P>,
    options?: ThicknessOptions<GridIn<P, Float32Array>>,
  ): Promise<GridIn<P, Float32Array>>;
}

export function planThickness(grid: GridLayout, options?: ThicknessOptions<unknown>): DistancePlan {
  return sitePlan(grid, checkCall("thickness", options, THICKNESS_OPTIONS));
}

/** Rounding a weight of this or more changes a length by 0.1% at most. */
const LEAST_ROUNDED_WEIGHT = 250;

/**
 * Calls `attempt` with a plan whose squares are the metric's own whole numbers, until it says that
 * they fit 32 bits. Each further attempt has weights a quarter as large. Gives the metric that served.
 */
export async function fitSquares(
  plan: DistancePlan,
  attempt: (plan: DistancePlan) => Promise<boolean>,
): Promise<Metric> {
  const { weights, unit } = plan.metric;
  for (let factor = 1; ; factor *= 2) {
    const metric = {
      ...plan.metric,
      weights: triple((axis) => Math.max(Math.round(weights[axis] / factor ** 2), 1)),
    };
    if (await attempt({ ...plan, metric: { ...metric, unit: 1 } })) {
      return { ...metric, unit: unit * factor };
    }
    const least = Math.min(...metric.weights.slice(-(plan.spacing?.length ?? 3)));
    if (least < 4 * LEAST_ROUNDED_WEIGHT) throw tooThick();
  }
}

function tooThick(): VicinalError {
  return tooLarge(
    (name) =>
      "the foreground is too thick for squares of 32 bits at this spacing: shrink the grid, or " +
      `give a ${name("spacing")} in a small whole ratio`,
  );
}
