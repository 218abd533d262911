// The options and checks that all operations based on the distance transform share.
import { flag, type OptionsOf } from "../core/declarations.js";
import { tooLarge, type VicinalError } from "../core/errors.js";
import {
  checkPeriodic,
  checkSpacing,
  type Grid,
  type GridLayout,
  PERIODIC_OPTIONS,
  spacingOption,
  type Triple,
} from "../core/grid.js";
import { MASK_OPTIONS, maskRule, type MaskRule, valueRange } from "../core/mask.js";
import { type Metric, metricOf } from "../core/metric.js";
import type { CallOptions } from "../core/options.js";

export const SPACING_OPTIONS = {
  /** Overrides the grid's own spacing. */
  spacing: spacingOption(),
};

export const GEOMETRY_OPTIONS = { ...SPACING_OPTIONS, ...PERIODIC_OPTIONS };

export const SITE_OPTIONS = {
  ...MASK_OPTIONS,
  /** The sites are the pixels in this range, inclusive, in place of the background. */
  sites: valueRange(),
  ...GEOMETRY_OPTIONS,
};

export const BORDER_OPTIONS = {
  /** Counts the outside as background, on axes that do not wrap. */
  border: flag(),
};

export const SIGNED_DISTANCE_OPTIONS = { ...SITE_OPTIONS, ...BORDER_OPTIONS };

export const DISTANCE_OPTIONS = {
  ...SIGNED_DISTANCE_OPTIONS,
  /** Measures from each foreground pixel to the nearest pixel of another value. */
  multiLabel: flag(),
};

export interface SignedDistanceOptions<Out = Grid<Float32Array>>
  extends OptionsOf<typeof SIGNED_DISTANCE_OPTIONS>, CallOptions<Out> {}

export interface DistanceOptions<Out = Grid<Float32Array>>
  extends OptionsOf<typeof DISTANCE_OPTIONS>, CallOptions<Out> {}

/** A transform whose sites are the background of `rule`. */
export interface DistancePlan {
  readonly rule: MaskRule;
  /** The spacing that is used, which the result also gets. */
  readonly spacing: readonly number[] | undefined;
  readonly metric: Metric;
  readonly periodic: Triple<boolean>;
  /** The axes whose outside counts as sites. */
  readonly border: Triple<boolean>;
  /** Cells of another value are sites too. All NaN that is foreground counts as one value. */
  readonly multiLabel: boolean;
}

/** A transform that asks only whether a site is near. */
export interface NearnessPlan extends DistancePlan {
  /**
   * The largest squared distance that counts as near, in the metric's unit. If there is no site, no
   * cell is near.
   */
  readonly squaredLimit: number;
}

/** The squared distance of a cell when there is no site. Real ones must stay below it. */
export const NO_SQUARED_DISTANCE = 0xffffffff;

export function sitePlan(grid: GridLayout, options: DistanceOptions<unknown>): DistancePlan {
  const rule = maskRule(grid.dtype, options);
  const spacing = checkSpacing(options.spacing, grid.shape) ?? grid.spacing;
  const periodic = checkPeriodic(options.periodic, grid.shape);
  const { border = false, multiLabel = false } = options;
  const [z, y, x] = periodic.map((wraps) => border && !wraps);
  return {
    rule,
    spacing,
    metric: metricOf(spacing),
    periodic,
    border: [z && grid.shape.length === 3, y, x],
    multiLabel: multiLabel && rule.byValue,
  };
}

export function squaredDistanceOverflow(): VicinalError {
  return tooLarge("a squared distance in this grid does not fit 32 bits: ask for plain distances");
}
