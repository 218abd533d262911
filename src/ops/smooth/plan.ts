import { checkCall, length, type OptionsOf, perAxis, required } from "../../core/declarations.js";
import { invalidOption, show, tooLarge } from "../../core/errors.js";
import {
  checkPeriodic,
  type Grid,
  type GridLayout,
  PERIODIC_OPTIONS,
  toTriple,
} from "../../core/grid.js";
import type { CallOptions } from "../../core/options.js";
import type { GridIn } from "../../core/places.js";
import type { Gaussian } from "../../filter/smoothing.js";

export const SMOOTH_OPTIONS = {
  /** The Gaussian's standard deviation: one length for all axes, or one for each. */
  sigma: required(perAxis(length(1 / 8))),
  ...PERIODIC_OPTIONS,
};

export interface SmoothOptions<Out = Grid<Float32Array>>
  extends OptionsOf<typeof SMOOTH_OPTIONS>, CallOptions<Out> {}

export interface SmoothOperation<P> {
  /** Smooths by a Gaussian that is cut at 4 sigma. Edges reflect, and NaN is left out. */
  smooth(
    grid: GridIn<P>,
    options: SmoothOptions<GridIn<P, Float32Array>>,
  ): Promise<GridIn<P, Float32Array>>;
}

/** Wider than this, the weights far from the centre have too few digits. */
const WIDEST_SIGMA_CELLS = 10_000;

export function planSmooth(
  { shape, spacing }: GridLayout,
  options: SmoothOptions<unknown>,
): Gaussian {
  const { sigma, periodic } = checkCall("smooth", options, SMOOTH_OPTIONS);
  const given = typeof sigma === "number" ? shape.map(() => sigma) : sigma;
  if (given.length !== shape.length) {
    throw invalidOption(
      "sigma",
      `must be a number of 0 or more, or ${shape.length} of them, but is ${show(sigma)}`,
    );
  }
  const cells = given.map((one, axis) => one / (spacing?.[axis] ?? 1));
  if (Math.max(...cells) > WIDEST_SIGMA_CELLS) {
    throw tooLarge(
      (name) =>
        `${name("sigma")} ${show(sigma)} is ${Math.round(Math.max(...cells))} cells, and the limit is ` +
        `${WIDEST_SIGMA_CELLS}: give it in the unit of the spacing`,
    );
  }
  return { sigmas: toTriple(cells, 0), periodic: checkPeriodic(periodic, shape) };
}
