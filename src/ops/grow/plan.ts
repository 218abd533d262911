import { checkCall, input, length, type OptionsOf } from "../../core/declarations.js";
import type { TypedArray } from "../../core/dtype.js";
import { checkSameCells, type Grid, type GridLayout } from "../../core/grid.js";
import { maskRule } from "../../core/mask.js";
import type { CallOptions } from "../../core/options.js";
import type { GridIn, OtherGridIn } from "../../core/places.js";
import { floodNearest, growFromSeeds } from "../../flood/floods.js";
import { WALL } from "../../flood/kernels/layout.js";
import { type FloodPasses, type Neighbourhood, NO_WRAPPING } from "../../flood/passes.js";
import { checkConnectivity, CONNECTIVITY_OPTIONS } from "../../label/plan.js";

export const GROW_OPTIONS = {
  /** The seeds grow only through the foreground of this grid, and through their own pixels. */
  within: input("grid"),
  /** The seeds flood downhill on this grid's values, in place of taking the shortest paths. */
  along: input("grid"),
  /** Pixels that are farther than this from every seed stay background. */
  distance: length(1),
  ...CONNECTIVITY_OPTIONS,
};

export interface GrowOptions<Out = Grid, Other = Grid>
  extends OptionsOf<typeof GROW_OPTIONS>, CallOptions<Out> {
  within?: Other;
  along?: Other;
}

export interface GrowOperation<P> {
  /** Grows each seed into one object, which has the seed's number and all of its pixels. */
  grow<T extends TypedArray>(
    seeds: GridIn<P, T>,
    options?: GrowOptions<GridIn<P>, OtherGridIn<P>>,
  ): Promise<GridIn<P, T>>;
}

export interface GrowGrids<Input> {
  readonly seeds: Input;
  readonly within: Input | undefined;
  readonly along: Input | undefined;
}

export interface GrowPlan extends Neighbourhood {
  readonly distance: number;
  readonly spacing: readonly number[] | undefined;
}

export function planGrow(
  { seeds, within, along }: GrowGrids<GridLayout>,
  options?: GrowOptions<unknown, unknown>,
): GrowPlan {
  const { distance = Infinity, connectivity } = checkCall("grow", options, GROW_OPTIONS);
  checkSameCells(seeds, { within, along });
  return {
    adjacency: checkConnectivity(connectivity, seeds),
    periodic: NO_WRAPPING,
    distance,
    spacing: seeds.spacing ?? within?.spacing ?? along?.spacing,
  };
}

/** Gives each pixel the index plus 1 of its seed's pixel, or 0. It needs `along` or `within`. */
export function floodSeeds<Input extends GridLayout, Field>(
  passes: FloodPasses<Input, Field>,
  { seeds, within, along }: GrowGrids<Input>,
  plan: GrowPlan,
): Promise<Field> {
  if (along) return growFromSeeds(passes, { relief: along, seeds, within });
  return floodNearest(passes, {
    ...plan,
    grid: within!,
    rule: maskRule(within!.dtype, {}),
    sources: seeds,
    sourceRule: maskRule(seeds.dtype, {}),
    lifts: WALL,
  });
}
