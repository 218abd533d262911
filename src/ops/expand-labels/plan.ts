import { checkCall, input, length, type OptionsOf, required } from "../../core/declarations.js";
import type { TypedArray } from "../../core/dtype.js";
import { checkSameCells, type Grid, type GridLayout } from "../../core/grid.js";
import { BACKGROUND_OPTIONS, invertRule, maskRule } from "../../core/mask.js";
import { squaredLimitOf } from "../../core/metric.js";
import type { CallOptions } from "../../core/options.js";
import type { GridIn, OtherGridIn } from "../../core/places.js";
import { GEOMETRY_OPTIONS, type NearnessPlan, sitePlan } from "../../distance/plan.js";
import type { Paths } from "../../flood/floods.js";

export const EXPAND_LABELS_OPTIONS = {
  ...GEOMETRY_OPTIONS,
  /** How far the labels grow, inclusive. */
  distance: required(length(1)),
  ...BACKGROUND_OPTIONS,
  /** Labels grow only through the foreground of this grid, and the distance is that of the path through it. */
  within: input("grid"),
};

export interface ExpandLabelsOptions<Out = Grid, Within = Grid>
  extends OptionsOf<typeof EXPAND_LABELS_OPTIONS>, CallOptions<Out> {
  within?: Within;
}

export interface ExpandLabelsOperation<P> {
  /** Grows each label into the background, the nearest label first. */
  expandLabels<T extends TypedArray>(
    labels: GridIn<P, T>,
    options: ExpandLabelsOptions<GridIn<P>, OtherGridIn<P>>,
  ): Promise<GridIn<P, T>>;
}

/** The sites are the labelled cells. A cell with none near keeps its value. */
export function planExpandLabels(
  grid: GridLayout,
  options: ExpandLabelsOptions<unknown, unknown>,
): NearnessPlan {
  const checked = checkCall("expandLabels", options, EXPAND_LABELS_OPTIONS);
  const plan = sitePlan(grid, checked);
  const squaredLimit = squaredLimitOf(plan.metric, checked.distance);
  return { ...plan, rule: invertRule(plan.rule), squaredLimit };
}

/** The ways from the labelled cells through `within`. */
export function pathsWithin<Input extends GridLayout>(
  labels: Input,
  within: Input,
  plan: NearnessPlan,
  distance: number,
): Paths<Input> {
  checkSameCells(labels, { within });
  return {
    grid: within,
    rule: maskRule(within.dtype, {}),
    sources: labels,
    sourceRule: invertRule(plan.rule),
    spacing: plan.spacing,
    periodic: plan.periodic,
    adjacency: labels.shape.length,
    distance,
  };
}
