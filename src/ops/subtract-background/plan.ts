import { triple } from "../../core/boxes.js";
import type { DType } from "../../core/dtype.js";
import { checkPeriodic, type Grid, type GridLayout, toTriple } from "../../core/grid.js";
import { type CallOptions, checkFlag, checkLength, checkOptions } from "../../core/options.js";
import type { GridIn } from "../../core/places.js";
import type { Opening } from "../../filter/opening.js";

export interface SubtractBackgroundOptions<Out = Grid> extends CallOptions<Out> {
  /** How far the box reaches each way, in the spacing's unit. It must not fit into an object. */
  radius: number;
  /** The background is light and the objects are dark. They come out light. */
  light?: boolean;
  /** Wraps all edges, or those of the axes that are true. */
  periodic?: boolean | readonly boolean[];
}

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

/** Lets 0.3 reach three cells of 0.1, which it does not in float64. */
const ROUNDING = 1e-12;

export function planBackground(
  grid: GridLayout,
  options: SubtractBackgroundOptions<unknown>,
): BackgroundPlan {
  const checked = checkOptions("subtractBackground", options, ["radius", "light", "periodic"]);
  const radius = checkLength("radius", checked.radius) * (1 + ROUNDING);
  const steps = toTriple(grid.spacing ?? [1, 1], 1);
  return {
    reaches: triple((axis) => Math.min(Math.floor(radius / steps[axis]), grid.size[axis] - 1)),
    periodic: checkPeriodic(checked.periodic, grid.shape),
    isClosing: checkFlag("light", checked.light),
    dtype: grid.dtype.replace(/^int/, "uint") as DType,
  };
}
