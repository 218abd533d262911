import { checkCall, length, type OptionsOf, required } from "../../core/declarations.js";
import type { DType, TypedArray } from "../../core/dtype.js";
import type { Grid, GridLayout } from "../../core/grid.js";
import { invertRule, MASK_OPTIONS, maskRule } from "../../core/mask.js";
import { squaredLimitOf } from "../../core/metric.js";
import type { CallOptions } from "../../core/options.js";
import type { GridIn } from "../../core/places.js";
import { GEOMETRY_OPTIONS, type NearnessPlan, sitePlan } from "../../distance/plan.js";
import {
  checkPerLabel,
  type MaskOrValues,
  PER_LABEL_OPTIONS,
  type PerLabelOption,
} from "../../label/plan.js";

export const MORPHOLOGY_OPTIONS = {
  ...MASK_OPTIONS,
  ...GEOMETRY_OPTIONS,
  /** The ball's radius, inclusive. */
  radius: required(length(1)),
};

/** Of the operations that start by eroding. */
export const EROSION_OPTIONS = { ...MORPHOLOGY_OPTIONS, ...PER_LABEL_OPTIONS };

export interface MorphologyOptions<Out = Grid<Uint8Array>>
  extends OptionsOf<typeof MORPHOLOGY_OPTIONS>, CallOptions<Out> {}

export type Morphology = "dilate" | "erode" | "opening" | "closing";

export interface MorphologyOperations<P> {
  /** A 0/1 mask of the cells within `radius` of the foreground. */
  dilate(
    grid: GridIn<P>,
    options: MorphologyOptions<GridIn<P, Uint8Array>>,
  ): Promise<GridIn<P, Uint8Array>>;
  /** A 0/1 mask of the cells with no background within `radius`. The outside never erodes. */
  erode<T extends TypedArray, PerLabel extends boolean = false>(
    grid: GridIn<P, T>,
    options: MorphologyOptions<GridIn<P>> & PerLabelOption<PerLabel>,
  ): Promise<GridIn<P, MaskOrValues<T, PerLabel>>>;
  /** Erodes, then dilates. */
  opening<T extends TypedArray, PerLabel extends boolean = false>(
    grid: GridIn<P, T>,
    options: MorphologyOptions<GridIn<P>> & PerLabelOption<PerLabel>,
  ): Promise<GridIn<P, MaskOrValues<T, PerLabel>>>;
  /** Dilates, then erodes. */
  closing(
    grid: GridIn<P>,
    options: MorphologyOptions<GridIn<P, Uint8Array>>,
  ): Promise<GridIn<P, Uint8Array>>;
}

/** A distance transform of the grid, if it is the first, and else of the mask from the one before. */
export interface MorphologyStep extends NearnessPlan {
  /** The next mask is what lies near the sites, and else what does not. */
  readonly grows: boolean;
}

export interface MorphologyPlan {
  readonly steps: readonly MorphologyStep[];
  readonly perLabel: boolean;
  readonly dtype: DType;
  readonly spacing: NearnessPlan["spacing"];
}

const GROWS = { dilate: [true], erode: [false], opening: [false, true], closing: [true, false] };

/** With `perLabel`, other values erode too. What then grows back stays within its own label, so one dilation serves all. */
export function planMorphology(
  call: Morphology,
  grid: GridLayout,
  options: MorphologyOptions<unknown> & PerLabelOption,
): MorphologyPlan {
  const known = call === "erode" || call === "opening" ? EROSION_OPTIONS : MORPHOLOGY_OPTIONS;
  const checked = checkCall(call, options, known);
  const plan = sitePlan(grid, checked);
  const perLabel = checkPerLabel(checked, plan.rule);
  const squaredLimit = squaredLimitOf(plan.metric, checked.radius);
  const steps = GROWS[call].map((grows, at) => {
    const rule = at === 0 ? plan.rule : maskRule("uint8", {});
    const sites = grows ? { rule: invertRule(rule) } : { rule, multiLabel: perLabel };
    return { ...plan, ...sites, squaredLimit, grows };
  });
  return { steps, perLabel, dtype: perLabel ? grid.dtype : "uint8", spacing: plan.spacing };
}
