import { checkCall, length, type OptionsOf, required } from "../../core/declarations.js";
import type { TypedArray } from "../../core/dtype.js";
import type { Grid, GridLayout } from "../../core/grid.js";
import { MASK_OPTIONS } from "../../core/mask.js";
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

/**
 * The rule gives the mask that the first of `steps` works on. With `perLabel`, other values erode too.
 * What then grows back stays within its own label, so one dilation serves all.
 */
export function planMorphology(
  call: Morphology,
  grid: GridLayout,
  options: MorphologyOptions<unknown> & PerLabelOption,
): NearnessPlan & { readonly perLabel: boolean; readonly steps: readonly ("dilate" | "erode")[] } {
  const known = call === "erode" || call === "opening" ? EROSION_OPTIONS : MORPHOLOGY_OPTIONS;
  const checked = checkCall(call, options, known);
  const plan = sitePlan(grid, checked);
  const steps = {
    dilate: ["dilate"],
    erode: ["erode"],
    opening: ["erode", "dilate"],
    closing: ["dilate", "erode"],
  } as const;
  const squaredLimit = squaredLimitOf(plan.metric, checked.radius);
  return { ...plan, squaredLimit, steps: steps[call], perLabel: checkPerLabel(checked, plan.rule) };
}
