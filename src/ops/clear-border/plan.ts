import { checkCall } from "../../core/declarations.js";
import type { TypedArray } from "../../core/dtype.js";
import type { Grid, GridLayout } from "../../core/grid.js";
import type { CallOptions } from "../../core/options.js";
import type { GridIn } from "../../core/places.js";
import {
  COMPONENT_OPTIONS,
  type ComponentOptions,
  erasePlan,
  type ErasePlan,
} from "../../label/plan.js";

/** A periodic axis has no border. */
export interface ClearBorderOptions<Out = Grid> extends ComponentOptions, CallOptions<Out> {}

export interface ClearBorderOperation<P> {
  /** The grid without the components that touch its edge. */
  clearBorder<T extends TypedArray>(
    grid: GridIn<P, T>,
    options?: ClearBorderOptions<GridIn<P>>,
  ): Promise<GridIn<P, T>>;
}

export function planClearBorder(
  grid: GridLayout,
  options?: ClearBorderOptions<unknown>,
): ErasePlan {
  return erasePlan(grid, checkCall("clearBorder", options, COMPONENT_OPTIONS));
}
