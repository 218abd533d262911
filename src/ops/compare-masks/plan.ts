import { checkCall, length, type OptionsOf } from "../../core/declarations.js";
import type { TypedArray } from "../../core/dtype.js";
import { checkSameCells, type GridLayout } from "../../core/grid.js";
import type { CallOptions } from "../../core/options.js";
import type { GridIn, OtherGridIn } from "../../core/places.js";

/** One row for each value of either grid but 0, in order. Distances are in the spacing's unit. */
export interface MaskComparison {
  count: number;
  /** In the grids' type, or float64 if they differ. */
  label: TypedArray;
  dice: Float64Array;
  iou: Float64Array;
  /** The share of the found pixels that are true, and that of the true ones that were found. 0/0 is NaN. */
  precision: Float64Array;
  recall: Float64Array;
  /** The label's area or volume in each grid. */
  truthVolume: Float64Array;
  foundVolume: Float64Array;
  hausdorff: Float64Array;
  /** The larger of the two directed 95th percentiles. */
  hausdorff95: Float64Array;
  /** The mean over the cells of both surfaces. */
  meanSurface: Float64Array;
  /** The share of both surfaces' cells that lie within `tolerance` of the other. */
  surfaceDice: Float64Array;
  /** Values match at an IoU above 0.5, whatever their numbers. */
  objects: { matched: number; missed: number; extra: number; f1: number };
}

export const COMPARE_MASKS_OPTIONS = {
  /** The distance within which surfaces agree for the surface Dice, inclusive. The default is a pixel's shortest side. */
  tolerance: length(),
};

export interface CompareMasksOptions
  extends OptionsOf<typeof COMPARE_MASKS_OPTIONS>, CallOptions<MaskComparison> {}

export interface CompareMasksOperation<P> {
  /** Scores the labels of `found` against those of `truth`. */
  compareMasks(
    truth: GridIn<P>,
    found: OtherGridIn<P>,
    options?: CompareMasksOptions,
  ): Promise<MaskComparison>;
}

export interface ComparisonPlan {
  readonly spacing: readonly number[] | undefined;
  readonly tolerance: number;
}

export function planCompareMasks(
  truth: GridLayout,
  found: GridLayout,
  options?: CompareMasksOptions,
): ComparisonPlan {
  const { tolerance } = checkCall("compareMasks", options, COMPARE_MASKS_OPTIONS);
  checkSameCells(truth, { found });
  const spacing = truth.spacing ?? found.spacing;
  return {
    spacing,
    tolerance: tolerance ?? Math.min(...(spacing ?? [1])),
  };
}
