import { checkCall, input, type OptionsOf } from "../../core/declarations.js";
import { checkSameCells, type Grid, type GridLayout } from "../../core/grid.js";
import type { Lines } from "../../core/lines.js";
import { MASK_OPTIONS, type MaskOptions, maskRule, type MaskRule } from "../../core/mask.js";
import type { CallOptions } from "../../core/options.js";
import type { GridIn, OtherGridIn } from "../../core/places.js";

/** One smooth path. It has no points if nothing is foreground. */
export interface Centerline extends Omit<Lines, "offsets"> {
  /** In the unit of the spacing. */
  length: number;
  radii: Float32Array;
}

export const CENTERLINE_OPTIONS = {
  ...MASK_OPTIONS,
  /** The line starts at the foreground pixel that is nearest to the centroid of this mask. */
  from: input("grid"),
  /** The line ends at the foreground pixel that is nearest to the centroid of this mask. */
  to: input("grid"),
};

export interface CenterlineOptions<Mask = Grid>
  extends OptionsOf<typeof CENTERLINE_OPTIONS>, Omit<CallOptions, "out"> {
  from?: Mask;
  to?: Mask;
}

export interface CenterlineOperation<P> {
  /** The path along the middle of a tube, between two masks or else between its two farthest ends. */
  centerline(grid: GridIn<P>, options?: CenterlineOptions<OtherGridIn<P>>): Promise<Centerline>;
}

export interface CenterlinePlan<Input> {
  readonly grid: Input;
  readonly rule: MaskRule;
  /** Says the same as `rule`, to other operations. */
  readonly mask: MaskOptions;
  readonly from?: Input;
  readonly to?: Input;
}

/** `check` checks a further grid, as the engine takes it. */
export function planCenterline<Given, Input extends GridLayout>(
  grid: Input,
  options: CenterlineOptions<Given> | undefined,
  check: (other: Given, name: string) => Input,
): CenterlinePlan<Input> {
  const checked = checkCall("centerline", options, CENTERLINE_OPTIONS);
  const { threshold, range, invert } = checked;
  const [from, to] = (["from", "to"] as const).map((name) =>
    checked[name] === undefined ? undefined : check(checked[name], name),
  );
  checkSameCells(grid, { from, to });
  return {
    grid,
    rule: maskRule(grid.dtype, checked),
    mask: { threshold, range, invert },
    from,
    to,
  };
}
