import { checkCall, type OptionsOf, required, whole } from "../../core/declarations.js";
import type { TypedArray } from "../../core/dtype.js";
import type { Grid, GridLayout } from "../../core/grid.js";
import type { CallOptions } from "../../core/options.js";
import type { GridIn } from "../../core/places.js";
import { COMPONENT_OPTIONS, erasePlan, type ErasePlan } from "../../label/plan.js";

export const REMOVE_SMALL_OPTIONS = {
  ...COMPONENT_OPTIONS,
  /** The fewest pixels of a component that stays. */
  minSize: required(whole()),
};

export interface RemoveSmallOptions<Out = Grid>
  extends OptionsOf<typeof REMOVE_SMALL_OPTIONS>, CallOptions<Out> {}

export interface RemoveSmallOperation<P> {
  /** The grid without its small components. The others keep their values. */
  removeSmall<T extends TypedArray>(
    grid: GridIn<P, T>,
    options: RemoveSmallOptions<GridIn<P>>,
  ): Promise<GridIn<P, T>>;
}

/** The plan's sizes are those of the components that go. */
export function planRemoveSmall(grid: GridLayout, options: RemoveSmallOptions<unknown>): ErasePlan {
  const checked = checkCall("removeSmall", options, REMOVE_SMALL_OPTIONS);
  const maxSize = Math.max(checked.minSize - 1, 0);
  return { ...erasePlan(grid, checked), minSize: 0, maxSize };
}
