// What the operations on connected components share: options, results and checks.
import { choice, flag, limit, type Option, type OptionsOf, whole } from "../core/declarations.js";
import type { TypedArray } from "../core/dtype.js";
import { invalid, invalidOption, show } from "../core/errors.js";
import {
  checkPeriodic,
  type Grid,
  type GridLayout,
  PERIODIC_OPTIONS,
  showShape,
  type Triple,
} from "../core/grid.js";
import {
  BACKGROUND_OPTIONS,
  MASK_OPTIONS,
  maskRule,
  type MaskRule,
  type Value,
} from "../core/mask.js";
import { checkSizeRange, type SizeRange } from "../core/options.js";

export type Connectivity = 4 | 8 | 6 | 18 | 26;

export interface Labels<G = Grid<Uint32Array>> {
  labels: G;
  count: number;
}

export const CONNECTIVITY_OPTIONS = {
  /** 4 or 8 for images; 6, 18 or 26 for volumes. The default is the fullest. */
  connectivity: connectivityOption(),
};

export const COMPONENT_OPTIONS = {
  ...MASK_OPTIONS,
  ...BACKGROUND_OPTIONS,
  ...CONNECTIVITY_OPTIONS,
  ...PERIODIC_OPTIONS,
};

export const SIZE_OPTIONS = {
  /** Drops objects of fewer pixels. */
  minSize: whole(),
  /** Drops objects of more pixels. */
  maxSize: limit(),
};

export const PER_LABEL_OPTIONS = {
  /** Treats each value on its own, and keeps the grid's type and values. */
  perLabel: flag(),
};

export type ComponentOptions = OptionsOf<typeof COMPONENT_OPTIONS>;

export function connectivityOption(): Option<Connectivity> {
  return choice(4, 8, 6, 18, 26);
}

/** Which components a call is about. */
export interface LabelPlan extends SizeRange {
  readonly rule: MaskRule;
  /** Along how many axes at once two touching cells may differ: 1 (faces), 2 or 3 (corners). */
  readonly adjacency: number;
  readonly periodic: Triple<boolean>;
}

/** A call that copies its grid without some components. Background cells keep their values. */
export interface ErasePlan extends LabelPlan {
  /** What the erased cells become: 0, or the named background. */
  readonly blank: Value;
}

export function checkConnectivity(connectivity: unknown, { shape }: GridLayout): number {
  if (connectivity === undefined) return shape.length;
  const isImage = shape.length === 2;
  const place = (isImage ? [4, 8] : [6, 18, 26]).indexOf(connectivity as number);
  if (place >= 0) return place + 1;
  const fault = `is for ${isImage ? "volumes" : "images"}, but this grid is ${showShape(shape)}`;
  const choices = isImage ? "4 or 8" : "6, 18 or 26";
  throw invalidOption("connectivity", `${show(connectivity)} ${fault}: use ${choices}`);
}

export function componentPlan(
  grid: GridLayout,
  options: ComponentOptions & Partial<SizeRange>,
): LabelPlan {
  return {
    rule: maskRule(grid.dtype, options),
    adjacency: checkConnectivity(options.connectivity, grid),
    periodic: checkPeriodic(options.periodic, grid.shape),
    ...checkSizeRange(options),
  };
}

export function erasePlan(grid: GridLayout, options: ComponentOptions): ErasePlan {
  const plan = componentPlan(grid, options);
  const { low, high, byValue } = plan.rule;
  const zero = typeof low === "bigint" ? 0n : 0;
  return { ...plan, blank: byValue && low === high ? low : zero };
}

export interface PerLabelOption<PerLabel extends boolean = boolean> {
  perLabel?: PerLabel;
}

export type MaskOrValues<T extends TypedArray, PerLabel> = PerLabel extends true ? T : Uint8Array;

export function checkPerLabel({ perLabel }: PerLabelOption, { byValue }: MaskRule): boolean {
  if (perLabel && !byValue) {
    throw invalid(
      (name) =>
        `${name("perLabel")} keeps values apart, but ${Object.keys(MASK_OPTIONS).map(name).join(", ")} make ` +
        "them one: give none of those",
    );
  }
  return perLabel === true;
}
