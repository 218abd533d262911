import { checkCall, flag, input, type OptionsOf } from "../../core/declarations.js";
import type { TypedArray } from "../../core/dtype.js";
import type { Grid, GridLayout } from "../../core/grid.js";
import type { CallOptions } from "../../core/options.js";
import type { GridIn, OtherGridIn } from "../../core/places.js";
import { type Neighbourhood, NO_WRAPPING } from "../../flood/passes.js";
import { checkConnectivity, CONNECTIVITY_OPTIONS } from "../../label/plan.js";

export const WATERSHED_OPTIONS = {
  /** The labels spread only through the foreground of this grid. */
  within: input("grid"),
  ...CONNECTIVITY_OPTIONS,
  /** Floods downhill, as from the peaks of a distance map. */
  descending: flag(),
};

export interface WatershedOptions<Out = Grid, Within = Grid>
  extends OptionsOf<typeof WATERSHED_OPTIONS>, CallOptions<Out> {
  within?: Within;
}

export interface WatershedOperation<P> {
  /** Floods a relief uphill from the seeds, which are the cells that are not 0, and spreads their values. */
  watershed<T extends TypedArray>(
    relief: GridIn<P>,
    seeds: GridIn<P, T> | Grid<T>,
    options?: WatershedOptions<GridIn<P>, OtherGridIn<P>>,
  ): Promise<GridIn<P, T>>;
}

export interface WatershedPlan extends Neighbourhood {
  readonly descending: boolean;
}

export function planWatershed(
  relief: GridLayout,
  options?: WatershedOptions<unknown, unknown>,
): WatershedPlan {
  const checked = checkCall("watershed", options, WATERSHED_OPTIONS);
  return {
    adjacency: checkConnectivity(checked.connectivity, relief),
    periodic: NO_WRAPPING,
    descending: checked.descending,
  };
}
