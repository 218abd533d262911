import { checkCall, finite, type OptionsOf, orElse } from "../../core/declarations.js";
import type { Grid, GridLayout } from "../../core/grid.js";
import type { CallOptions } from "../../core/options.js";
import type { GridIn } from "../../core/places.js";
import type { Gaussian } from "../../filter/smoothing.js";
import { planSmooth, SMOOTH_OPTIONS } from "../smooth/plan.js";

export const LOCAL_THRESHOLD_OPTIONS = {
  ...SMOOTH_OPTIONS,
  /** Foreground is more than this above the smoothed grid. */
  offset: orElse(finite(), 0),
};

export interface LocalThresholdOptions<Out = Grid<Uint8Array>>
  extends OptionsOf<typeof LOCAL_THRESHOLD_OPTIONS>, CallOptions<Out> {}

export interface LocalThresholdOperation<P> {
  /** A 0/1 mask of where the grid is above what `smooth` gives plus `offset`. NaN is background. */
  localThreshold(
    grid: GridIn<P>,
    options: LocalThresholdOptions<GridIn<P, Uint8Array>>,
  ): Promise<GridIn<P, Uint8Array>>;
}

export interface LocalThresholdPlan extends Gaussian {
  readonly offset: number;
}

export function planLocalThreshold(
  grid: GridLayout,
  options: LocalThresholdOptions<unknown>,
): LocalThresholdPlan {
  const { sigma, periodic, offset } = checkCall("localThreshold", options, LOCAL_THRESHOLD_OPTIONS);
  return { ...planSmooth(grid, { sigma, periodic }), offset };
}
