import { checkCall, type OptionsOf } from "../../core/declarations.js";
import type { TypedArray } from "../../core/dtype.js";
import { type Grid, type GridLayout, PERIODIC_OPTIONS, type Triple } from "../../core/grid.js";
import { BACKGROUND_OPTIONS, invertRule, MASK_OPTIONS, type MaskRule } from "../../core/mask.js";
import type { CallOptions } from "../../core/options.js";
import type { GridIn } from "../../core/places.js";
import {
  checkPerLabel,
  componentPlan,
  type LabelPlan,
  type MaskOrValues,
  PER_LABEL_OPTIONS,
  type PerLabelOption,
} from "../../label/plan.js";

export const FILL_HOLES_OPTIONS = {
  ...MASK_OPTIONS,
  ...BACKGROUND_OPTIONS,
  ...PERIODIC_OPTIONS,
  ...PER_LABEL_OPTIONS,
};

export interface FillHolesOptions<Out = Grid<Uint8Array>>
  extends Omit<OptionsOf<typeof FILL_HOLES_OPTIONS>, "perLabel">, CallOptions<Out> {}

export interface FillHolesOperation<P> {
  /**
   * A 0/1 mask of the foreground and its holes: the face-connected pieces of background that neither
   * reach an edge that does not wrap, nor wind around an axis that does.
   */
  fillHoles<T extends TypedArray, PerLabel extends boolean = false>(
    grid: GridIn<P, T>,
    options?: FillHolesOptions<GridIn<P>> & PerLabelOption<PerLabel>,
  ): Promise<GridIn<P, MaskOrValues<T, PerLabel>>>;
}

/** The components of the background, which are found without wrapping. */
export interface FillHolesPlan extends LabelPlan {
  readonly perLabel: boolean;
  readonly wraps: Triple<boolean>;
  /** The rule for the foreground. */
  readonly labelRule: MaskRule;
}

export function planFillHoles(
  grid: GridLayout,
  options?: FillHolesOptions<unknown> & PerLabelOption,
): FillHolesPlan {
  const checked = checkCall("fillHoles", options, FILL_HOLES_OPTIONS);
  const plan = componentPlan(grid, checked);
  const perLabel = checkPerLabel(checked, plan.rule);
  return {
    ...plan,
    rule: invertRule(plan.rule),
    adjacency: 1,
    periodic: [false, false, false],
    wraps: plan.periodic,
    perLabel,
    labelRule: plan.rule,
  };
}
