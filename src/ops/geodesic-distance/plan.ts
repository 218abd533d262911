import { checkCall, input, type OptionsOf, required } from "../../core/declarations.js";
import { checkSameCells, type Grid, type GridLayout } from "../../core/grid.js";
import { MASK_OPTIONS, maskRule } from "../../core/mask.js";
import type { CallOptions } from "../../core/options.js";
import type { GridIn, OtherGridIn } from "../../core/places.js";
import type { Paths } from "../../flood/floods.js";
import { componentPlan, CONNECTIVITY_OPTIONS } from "../../label/plan.js";

export const GEODESIC_OPTIONS = {
  ...MASK_OPTIONS,
  /** The paths start in the foreground of this grid. */
  from: required(input("grid")),
  ...CONNECTIVITY_OPTIONS,
};

export interface GeodesicOptions<Out = Grid<Float32Array>, From = Grid>
  extends OptionsOf<typeof GEODESIC_OPTIONS>, CallOptions<Out> {
  from: From;
}

export interface GeodesicDistanceOperation<P> {
  /** The length of the shortest way through the foreground to each cell, or `Infinity`. */
  geodesicDistance(
    grid: GridIn<P>,
    options: GeodesicOptions<GridIn<P, Float32Array>, OtherGridIn<P>>,
  ): Promise<GridIn<P, Float32Array>>;
}

/** `check` checks a further grid, as the engine takes it. */
export function planGeodesic<Given, Input extends GridLayout>(
  grid: Input,
  options: GeodesicOptions<unknown, Given>,
  check: (other: Given, name: string) => Input,
): Paths<Input> {
  const checked = checkCall("geodesicDistance", options, GEODESIC_OPTIONS);
  const sources = check(checked.from as Given, "from");
  checkSameCells(grid, { from: sources });
  const sourceRule = maskRule(sources.dtype, {});
  return {
    ...componentPlan(grid, checked),
    grid,
    sources,
    sourceRule,
    spacing: grid.spacing,
    distance: Infinity,
  };
}
