import { checkCall, finite, type OptionsOf, orElse } from "../../core/declarations.js";
import type { TypedArray } from "../../core/dtype.js";
import type { Grid, GridLayout } from "../../core/grid.js";
import { MASK_OPTIONS, maskRule, type MaskRule } from "../../core/mask.js";
import type { CallOptions } from "../../core/options.js";
import type { GridIn } from "../../core/places.js";
import {
  checkPerLabel,
  type MaskOrValues,
  PER_LABEL_OPTIONS,
  type PerLabelOption,
} from "../../label/plan.js";

export const SKELETONIZE_OPTIONS = {
  ...MASK_OPTIONS,
  ...PER_LABEL_OPTIONS,
  /** Takes off the end branches that are shorter than this many radii at their junction. 0 keeps all. */
  prune: orElse(finite(0), 2),
};

export interface SkeletonizeOptions<Out = Grid<Uint8Array>>
  extends Omit<OptionsOf<typeof SKELETONIZE_OPTIONS>, "perLabel">, CallOptions<Out> {}

export interface SkeletonizeOperation<P> {
  /**
   * A 0/1 mask of curves, one pixel wide, along the middle of the foreground. They have the
   * foreground's components, holes, tunnels and cavities.
   */
  skeletonize<T extends TypedArray, PerLabel extends boolean = false>(
    grid: GridIn<P, T>,
    options?: SkeletonizeOptions<GridIn<P>> & PerLabelOption<PerLabel>,
  ): Promise<GridIn<P, MaskOrValues<T, PerLabel>>>;
}

export interface SkeletonizePlan {
  readonly rule: MaskRule;
  readonly perLabel: boolean;
  readonly prune: number;
}

export function planSkeletonize(
  grid: GridLayout,
  options?: SkeletonizeOptions<unknown> & PerLabelOption,
): SkeletonizePlan {
  const checked = checkCall("skeletonize", options, SKELETONIZE_OPTIONS);
  const rule = maskRule(grid.dtype, checked);
  return { rule, perLabel: checkPerLabel(checked, rule), prune: checked.prune };
}
