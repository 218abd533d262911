import { checkCall, choice, type OptionsOf, orElse } from "../../core/declarations.js";
import type { TypedArray } from "../../core/dtype.js";
import { checkSameCells, type Grid, type GridLayout } from "../../core/grid.js";
import { type MaskRule, maskRule } from "../../core/mask.js";
import type { CallOptions } from "../../core/options.js";
import type { GridIn, OtherGridIn } from "../../core/places.js";

export const COMBINE_OPTIONS = {
  /** Whether the values inside the mask's foreground stay, or those outside it. */
  keep: orElse(choice("inside", "outside"), "inside"),
};

export interface CombineOptions<Out = Grid>
  extends OptionsOf<typeof COMBINE_OPTIONS>, CallOptions<Out> {}

export interface CombineOperation<P> {
  /** The grid's values where `mask` is foreground, or where it is not, and 0 elsewhere. */
  combine<T extends TypedArray>(
    grid: GridIn<P, T>,
    mask: OtherGridIn<P>,
    options?: CombineOptions<GridIn<P>>,
  ): Promise<GridIn<P, T>>;
}

/** The rule for the pixels of `mask` at which the grid's values stay. */
export function planCombine(
  grid: GridLayout,
  mask: GridLayout,
  options?: CombineOptions<unknown>,
): MaskRule {
  const { keep } = checkCall("combine", options, COMBINE_OPTIONS);
  checkSameCells(grid, { mask });
  return maskRule(mask.dtype, { invert: keep === "outside" });
}
