import { triple } from "../../core/boxes.js";
import { checkCall, flag, length, type OptionsOf, required } from "../../core/declarations.js";
import type { DType } from "../../core/dtype.js";
import { checkPeriodic, type Grid, type GridLayout, PERIODIC_OPTIONS } from "../../core/grid.js";
import type { CallOptions } from "../../core/options.js";
import type { GridIn } from "../../core/places.js";
import type { Opening } from "../../filter/opening.js";
import { radiiInPixels } from "../../filter/radii.js";

export const SUBTRACT_BACKGROUND_OPTIONS = {
  /** How far the box extends to each side. It must not fit into an object. */
  radius: required(length(1)),
  /** The background is light and the objects are dark. They come out light. */
  light: flag(),
  ...PERIODIC_OPTIONS,
};

export interface SubtractBackgroundOptions<Out = Grid>
  extends OptionsOf<typeof SUBTRACT_BACKGROUND_OPTIONS>, CallOptions<Out> {}

export interface SubtractBackgroundOperation<P> {
  /** The grid minus its grey opening by a box. Signed integers give the unsigned type. */
  subtractBackground(
    grid: GridIn<P>,
    options: SubtractBackgroundOptions<GridIn<P>>,
  ): Promise<GridIn<P>>;
}

export interface BackgroundPlan extends Opening {
  readonly dtype: DType;
}

export function planBackground(
  grid: GridLayout,
  options: SubtractBackgroundOptions<unknown>,
): BackgroundPlan {
  const checked = checkCall("subtractBackground", options, SUBTRACT_BACKGROUND_OPTIONS);
  const radii = radiiInPixels(grid, checked.radius);
  return {
    reaches: triple((axis) => Math.min(radii[axis], grid.size[axis] - 1)),
    periodic: checkPeriodic(checked.periodic, grid.shape),
    isClosing: checked.light,
    dtype: grid.dtype.replace(/^int/, "uint") as DType,
  };
}
