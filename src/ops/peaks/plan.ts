import { invalidOption, show } from "../../core/errors.js";
import type { GridLayout } from "../../core/grid.js";
import { MASK_OPTIONS, type MaskOptions } from "../../core/mask.js";
import { type CallOptions, checkOptions } from "../../core/options.js";
import type { GridIn } from "../../core/places.js";
import { anyNumber } from "../../flood/floods.js";
import { evenProminence, type Prominence } from "../../flood/passes.js";
import { componentPlan, type Connectivity, type LabelPlan, type Labels } from "../../label/plan.js";

export interface PeaksOptions<Out = Labels> extends MaskOptions, CallOptions<Out> {
  /** A top is a peak if every way to a higher cell first falls by more than this. */
  prominence: number;
  /** 4 or 8 for images; 6, 18 or 26 for volumes. The default is the fullest. */
  connectivity?: Connectivity;
}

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

export function checkProminence(prominence: unknown): Prominence {
  if (!Number.isFinite(prominence) || (prominence as number) < 0) {
    throw invalidOption(
      "prominence",
      `must be a finite number of 0 or more, but is ${show(prominence)}`,
    );
  }
  return evenProminence(prominence as number);
}

export function planPeaks(grid: GridLayout, options: PeaksOptions<unknown>): PeakPlan {
  const checked = checkOptions("peaks", options, [...MASK_OPTIONS, "prominence", "connectivity"]);
  const isMasked = checked.threshold !== undefined || checked.range !== undefined || checked.invert;
  const plan = componentPlan(grid, checked);
  const rule = isMasked ? plan.rule : anyNumber(grid);
  return { ...plan, rule, prominence: checkProminence(checked.prominence) };
}
