import { checkCall, finite, type OptionsOf, orElse } from "../../core/declarations.js";
import type { GridLayout } from "../../core/grid.js";
import { MASK_OPTIONS } from "../../core/mask.js";
import type { CallOptions } from "../../core/options.js";
import type { GridIn } from "../../core/places.js";
import { anyNumber } from "../../flood/floods.js";
import { evenProminence, type Prominence } from "../../flood/passes.js";
import {
  componentPlan,
  CONNECTIVITY_OPTIONS,
  type LabelPlan,
  type Labels,
} from "../../label/plan.js";

export const PEAKS_OPTIONS = {
  ...MASK_OPTIONS,
  /** A local maximum is a peak if every path to a higher pixel first falls by more than this. */
  prominence: orElse(finite(0), 0),
  ...CONNECTIVITY_OPTIONS,
};

export interface PeaksOptions<Out = Labels>
  extends OptionsOf<typeof PEAKS_OPTIONS>, CallOptions<Out> {}

export interface PeaksOperation<P> {
  /** Numbers the peaks, each with the cells around it that lie within `prominence` of its top. */
  peaks(
    grid: GridIn<P>,
    options: PeaksOptions<Labels<GridIn<P, Uint32Array>>>,
  ): Promise<Labels<GridIn<P, Uint32Array>>>;
}

export interface PeakPlan extends LabelPlan {
  readonly prominence: Prominence;
}

export function planPeaks(grid: GridLayout, options: PeaksOptions<unknown>): PeakPlan {
  const checked = checkCall("peaks", options, PEAKS_OPTIONS);
  const isMasked = checked.threshold !== undefined || checked.range !== undefined || checked.invert;
  const plan = componentPlan(grid, checked);
  const rule = isMasked ? plan.rule : anyNumber(grid);
  return { ...plan, rule, prominence: evenProminence(checked.prominence) };
}
