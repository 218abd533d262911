import { intoColumns } from "../../core/columns.js";
import { checkCall, flag, input, type OptionsOf } from "../../core/declarations.js";
import type { TypedArray } from "../../core/dtype.js";
import type { Grid, GridLayout } from "../../core/grid.js";
import { BACKGROUND_OPTIONS, maskRule, type MaskRule, type Value } from "../../core/mask.js";
import type { CallOptions } from "../../core/options.js";
import type { GridIn, OtherGridIn } from "../../core/places.js";
import type { IntensityColumns, RegionTable, ShapeColumns } from "../../core/table.js";
import type { DistanceOptions } from "../../distance/plan.js";
import { type Keying, keyingOf, keyingWithoutBackground } from "../../measure/keys.js";

export const COLUMN_OPTIONS = {
  /** A grid of the same shape, summarised over each region. */
  intensity: input("grid"),
  /** Adds surface or perimeter, roundness, axes and more to the table. */
  shapes: flag(),
};

export const MEASURE_OPTIONS = { ...COLUMN_OPTIONS, ...BACKGROUND_OPTIONS };

export interface MeasureOptions<G = Grid>
  extends OptionsOf<typeof MEASURE_OPTIONS>, CallOptions<RegionTable> {
  intensity?: G;
}

export interface MeasureOperation<P> {
  /** The table of labels made elsewhere: one row a distinct value, connected or not. */
  measure<T extends TypedArray>(
    labels: GridIn<P, T>,
    options?: MeasureOptions<OtherGridIn<P>>,
  ): Promise<RegionTable<T>>;
}

/** `rule` tells labelled cells from background. */
export function planMeasure(
  grid: GridLayout,
  options?: MeasureOptions<unknown>,
): { rule: MaskRule; shapes: boolean } {
  const checked = checkCall("measure", options, MEASURE_OPTIONS);
  return { rule: maskRule(grid.dtype, checked), shapes: checked.shapes };
}

export function keyingOfTable(
  { dtype }: GridLayout,
  { label }: RegionTable,
  background?: Value,
): Keying {
  const { low, high } = maskRule(dtype, { background });
  return low > high ? keyingWithoutBackground(dtype, label) : keyingOf(dtype, label, low);
}

/** The transform whose peak in a region is the radius of the widest ball that it holds. */
export function inscribedOptions(background: Value = 0): Omit<DistanceOptions, "out"> {
  return { multiLabel: true, border: true, sites: [background, background] };
}

export function withShapes(
  table: RegionTable,
  shapes: ShapeColumns,
  spreads: Pick<IntensityColumns, "deviation" | "median"> | undefined,
  out: RegionTable | undefined,
  inputs: readonly unknown[],
): RegionTable {
  const more = spreads && intoColumns(spreads, out?.intensity, inputs);
  return {
    ...table,
    ...(more && { intensity: { ...table.intensity!, ...more } }),
    shapes: intoColumns(shapes, out?.shapes, inputs),
  };
}
