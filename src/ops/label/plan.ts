import { checkCall, type OptionsOf, orElse } from "../../core/declarations.js";
import type { GridLayout } from "../../core/grid.js";
import { type LabelTypeChoice, labelTypeOption } from "../../core/label-types.js";
import type { CallOptions } from "../../core/options.js";
import type { GridIn } from "../../core/places.js";
import {
  COMPONENT_OPTIONS,
  componentPlan,
  type LabelPlan,
  type Labels,
  SIZE_OPTIONS,
} from "../../label/plan.js";

export const LABEL_OPTIONS = { ...COMPONENT_OPTIONS, ...SIZE_OPTIONS };

export const LABEL_TYPE_OPTIONS = {
  /** The labels' type, or the smallest that holds them. */
  dtype: orElse(labelTypeOption(), "uint32"),
};

export interface LabelOptions<Out = Labels>
  extends OptionsOf<typeof LABEL_OPTIONS>, CallOptions<Out> {}

interface LabelArrays {
  uint8: Uint8Array;
  uint16: Uint16Array;
  uint32: Uint32Array;
  smallest: Uint8Array | Uint16Array | Uint32Array;
}

export interface LabelTypeOption<D = LabelTypeChoice> {
  dtype?: D;
}

export interface LabelOperation<P> {
  /** Numbers the connected components from 1, in the order in which a C-order scan meets them. */
  label<D extends LabelTypeChoice = "uint32">(
    grid: GridIn<P>,
    options?: LabelOptions<Labels<GridIn<P, LabelArrays[D]>>> & LabelTypeOption<D>,
  ): Promise<Labels<GridIn<P, LabelArrays[D]>>>;
}

export function planLabel(
  grid: GridLayout,
  options?: LabelOptions<unknown> & LabelTypeOption,
): LabelPlan & Required<LabelTypeOption> {
  const checked = checkCall("label", options, { ...LABEL_OPTIONS, ...LABEL_TYPE_OPTIONS });
  return { ...componentPlan(grid, checked), dtype: checked.dtype };
}
