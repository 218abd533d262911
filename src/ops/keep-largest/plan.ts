import { checkCall, type OptionsOf, orElse, whole } from "../../core/declarations.js";
import type { TypedArray } from "../../core/dtype.js";
import type { Grid, GridLayout } from "../../core/grid.js";
import type { CallOptions } from "../../core/options.js";
import type { GridIn } from "../../core/places.js";
import {
  checkPerLabel,
  COMPONENT_OPTIONS,
  erasePlan,
  type ErasePlan,
  PER_LABEL_OPTIONS,
} from "../../label/plan.js";

export const KEEP_LARGEST_OPTIONS = {
  ...COMPONENT_OPTIONS,
  /** How many components stay. */
  count: orElse(whole(), 1),
  ...PER_LABEL_OPTIONS,
};

export interface KeepLargestOptions<Out = Grid>
  extends OptionsOf<typeof KEEP_LARGEST_OPTIONS>, CallOptions<Out> {}

export interface KeepLargestOperation<P> {
  /** The grid with only its largest components; among equals the first stays. */
  keepLargest<T extends TypedArray>(
    grid: GridIn<P, T>,
    options?: KeepLargestOptions<GridIn<P>>,
  ): Promise<GridIn<P, T>>;
}

export function planKeepLargest(
  grid: GridLayout,
  options?: KeepLargestOptions<unknown>,
): ErasePlan & { readonly count: number; readonly perLabel: boolean } {
  const checked = checkCall("keepLargest", options, KEEP_LARGEST_OPTIONS);
  const plan = erasePlan(grid, checked);
  return { ...plan, count: checked.count, perLabel: checkPerLabel(checked, plan.rule) };
}
