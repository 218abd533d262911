import { checkCall, finite, input, type OptionsOf } from "../../core/declarations.js";
import { checkSameCells, type Grid, type GridLayout } from "../../core/grid.js";
import { maskRule } from "../../core/mask.js";
import { ANY_SIZE, type CallOptions } from "../../core/options.js";
import type { GridIn, OtherGridIn } from "../../core/places.js";
import type { RegionTable } from "../../core/table.js";
import { type DistancePlan, sitePlan } from "../../distance/plan.js";
import type { Extremes } from "../../filter/extremes.js";
import { evenProminence, type Prominence } from "../../flood/passes.js";
import { componentPlan, type LabelPlan, type Labels } from "../../label/plan.js";
import { LABEL_OPTIONS } from "../label/plan.js";
import type { PeakPlan } from "../peaks/plan.js";

export const SPLIT_OPTIONS = {
  ...LABEL_OPTIONS,
  /** A part must be deeper than its neck by more than this. The default is about one pixel, or 2% of the range of the values of `along` in the foreground. */
  prominence: { ...finite(0), kind: "length" as const },
  /** The parts are the peaks and the slopes of this grid's values, in place of the distance to the background. */
  along: input("grid"),
};

export interface SplitOptions<Out = Labels, Along = Grid>
  extends OptionsOf<typeof SPLIT_OPTIONS>, CallOptions<Out> {
  along?: Along;
}

export interface SplitOperation<P> {
  /** Cuts each component at its necks, and numbers the parts as `label` numbers components. */
  split(
    grid: GridIn<P>,
    options?: SplitOptions<Labels<GridIn<P, Uint32Array>>, OtherGridIn<P>>,
  ): Promise<Labels<GridIn<P, Uint32Array>>>;
}

export interface SplitPlan extends PeakPlan {
  readonly distance: DistancePlan;
}

/** Along a slanted rod, the depth rises and falls by up to one pixel. */
const JUST_OVER_ONE = 1.01;
/** In a volume, only an object that is less deep than this many voxels is as rough as that. */
const THIN_VOXELS = 3.5;

/** The default prominence, which keeps rods and ellipsoids whole. */
function roughnessOf({ shape, spacing }: GridLayout): Prominence {
  const sides = shape.flatMap((length, axis) => (length > 1 ? [spacing?.[axis] ?? 1] : []));
  if (sides.length < 3) return evenProminence(JUST_OVER_ONE * Math.max(0, ...sides));
  const [shortest, longest] = [Math.min(...sides), Math.max(...sides)];
  return {
    lowBelow: THIN_VOXELS * shortest,
    low: JUST_OVER_ONE * shortest,
    least: shortest / 2,
    most: longest / 2,
  };
}

const SHARE_OF_RANGE = 0.02;

/** The default prominence with `along`, from the table of its values in the foreground's components. */
export function prominenceIn({ intensity }: RegionTable): Prominence {
  let [least, most] = [Infinity, -Infinity];
  for (const column of [intensity!.min, intensity!.max]) {
    for (const value of column.filter(Number.isFinite))
      [least, most] = [Math.min(least, value), Math.max(most, value)];
  }
  return evenProminence(least < most ? SHARE_OF_RANGE * (most - least) : 0);
}

export function planSplit(
  grid: GridLayout,
  along: GridLayout | undefined,
  options?: SplitOptions<unknown, unknown>,
): SplitPlan {
  const checked = checkCall("split", options, SPLIT_OPTIONS);
  checkSameCells(grid, { along });
  return {
    ...componentPlan(grid, checked),
    prominence:
      checked.prominence === undefined ? roughnessOf(grid) : evenProminence(checked.prominence),
    distance: sitePlan(grid, checked),
  };
}

/** The foreground's extremes are needed only where the rule keeps values apart. */
export function hasSeveralValues(extremes: Extremes | false): boolean {
  return extremes && extremes.min < extremes.max;
}

/** For labelling the grid's own components, of every size. */
export function classPlan(plan: LabelPlan): LabelPlan {
  return { ...plan, ...ANY_SIZE };
}

/** For labelling a field, in which 0 is the background. */
export function fieldPlan(plan: LabelPlan, byValue: boolean): LabelPlan {
  return { ...plan, rule: { ...maskRule("uint32", {}), byValue } };
}
