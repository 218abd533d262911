import { cellsIn, triple } from "../../core/boxes.js";
import { checkCall, length, type OptionsOf, required } from "../../core/declarations.js";
import type { TypedArray } from "../../core/dtype.js";
import { tooLarge } from "../../core/errors.js";
import {
  checkPeriodic,
  type Grid,
  type GridLayout,
  PERIODIC_OPTIONS,
  showShape,
  type Triple,
} from "../../core/grid.js";
import type { CallOptions } from "../../core/options.js";
import type { GridIn } from "../../core/places.js";
import { radiiInPixels } from "../../filter/radii.js";

export const MEDIAN_OPTIONS = {
  /** How far the box extends to each side. */
  radius: required(length(1)),
  ...PERIODIC_OPTIONS,
};

export interface MedianOptions<Out = Grid>
  extends OptionsOf<typeof MEDIAN_OPTIONS>, CallOptions<Out> {}

export interface MedianOperation<P> {
  /** The median of the box around each pixel, in the grid's type. Edges reflect, and NaN is left out. */
  median<T extends TypedArray>(
    grid: GridIn<P, T>,
    options: MedianOptions<GridIn<P>>,
  ): Promise<GridIn<P, T>>;
}

export interface MedianPlan {
  /** The pixels that the window takes to each side, and its sides. */
  readonly radii: Triple;
  readonly window: Triple;
  readonly periodic: Triple<boolean>;
}

/** The GPU's time for a pixel grows with its window, and one pixel cannot be cut into parts. */
const LARGEST_WINDOW = 2 ** 16;

export function planMedian(grid: GridLayout, options: MedianOptions<unknown>): MedianPlan {
  const { radius, periodic } = checkCall("median", options, MEDIAN_OPTIONS);
  // Along an axis of one pixel a window only repeats its values, which moves no median.
  const wanted = radiiInPixels(grid, radius);
  const radii = triple((axis) => (grid.size[axis] > 1 ? wanted[axis] : 0));
  const window = triple((axis) => 2 * radii[axis] + 1);
  if (cellsIn(window) > LARGEST_WINDOW) {
    throw tooLarge(
      (name) =>
        `${name("radius")} ${radius} makes a window of ${showShape(window.slice(-grid.shape.length))} ` +
        `pixels, and the limit is ${LARGEST_WINDOW} in all: give a smaller one, in the unit of the spacing`,
    );
  }
  return { radii, window, periodic: checkPeriodic(periodic, grid.shape) };
}
