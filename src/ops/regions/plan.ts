import { checkCall, type OptionsOf } from "../../core/declarations.js";
import { invalid } from "../../core/errors.js";
import type { Grid, GridLayout } from "../../core/grid.js";
import type { CallOptions } from "../../core/options.js";
import type { GridIn, OtherGridIn } from "../../core/places.js";
import type { RegionTable } from "../../core/table.js";
import { componentPlan, type LabelPlan } from "../../label/plan.js";
import { LABEL_OPTIONS } from "../label/plan.js";
import { COLUMN_OPTIONS } from "../measure/plan.js";

export const REGIONS_OPTIONS = { ...LABEL_OPTIONS, ...COLUMN_OPTIONS };

export interface RegionsOptions<G = Grid>
  extends OptionsOf<typeof REGIONS_OPTIONS>, CallOptions<RegionTable> {
  intensity?: G;
}

export interface RegionsOperation<P> {
  /** The table of `label`'s components, without a label image. */
  regions(
    grid: GridIn<P>,
    options?: RegionsOptions<OtherGridIn<P>>,
  ): Promise<RegionTable<Uint32Array>>;
}

export function planRegions(
  grid: GridLayout,
  options?: RegionsOptions<unknown>,
): LabelPlan & { readonly shapes: boolean } {
  const checked = checkCall("regions", options, REGIONS_OPTIONS);
  const plan = { ...componentPlan(grid, checked), shapes: checked.shapes };
  if (plan.shapes && plan.periodic.includes(true)) {
    throw invalid(
      (name) =>
        `${name("shapes")} are measured with the outside as background, so not with ` +
        `${name("periodic")}: give only one`,
    );
  }
  return plan;
}
