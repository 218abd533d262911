import { checkCall, flag, list, type OptionsOf } from "../../core/declarations.js";
import { type DType, isFloat } from "../../core/dtype.js";
import { invalidOption } from "../../core/errors.js";
import type { Grid, GridLayout } from "../../core/grid.js";
import {
  BACKGROUND_OPTIONS,
  MASK_OPTIONS,
  type MaskRule,
  maskRule,
  pixelValue,
  type Value,
} from "../../core/mask.js";
import type { CallOptions } from "../../core/options.js";
import { pairs } from "../../core/pairs.js";
import type { GridIn } from "../../core/places.js";
import { Element, ValueTable } from "./value-table.js";

const isValue = (item: unknown): boolean =>
  typeof item === "bigint" || (typeof item === "number" && !Number.isNaN(item));

export const RELABEL_OPTIONS = {
  /** The values that stay. All others become 0. */
  keep: list(pixelValue()),
  /** Pairs of a value and the value that it becomes. Other values stay. */
  map: pairs<Value>("[from, to] in numbers or bigints", (from, to) => isValue(from) && isValue(to)),
  /** Gives a mask of 0 and 1. */
  binary: flag(),
  ...MASK_OPTIONS,
  ...BACKGROUND_OPTIONS,
};

export interface RelabelOptions<Out = Grid>
  extends OptionsOf<typeof RELABEL_OPTIONS>, CallOptions<Out> {}

export interface RelabelOperation<P> {
  /**
   * Only some of a grid's values, or other numbers for them, in the grid's type. With `binary`,
   * `threshold`, `range` or `invert`, the foreground of that as a uint8 mask.
   */
  relabel(grid: GridIn<P>, options?: RelabelOptions<GridIn<P>>): Promise<GridIn<P>>;
}

export interface RelabelPlan {
  readonly dtype: DType;
  /** The results of the values that are named, and of 0. There is none if no value is named. */
  readonly table: ValueTable | undefined;
  /** What any other value becomes: `dropped` if there is one, else 0 or 1 by `rule` in a mask, else itself. */
  readonly dropped: number | undefined;
  readonly isMask: boolean;
  readonly rule: MaskRule;
}

type Checked = OptionsOf<typeof RELABEL_OPTIONS>;

/** A fraction may be rounded to float32, but a whole number may be a label, and must stay exact. */
function checkTarget(to: Value, dtype: DType, element: Element): Value {
  const stored = element.store(to);
  if (stored == to || (isFloat(dtype) && typeof to === "number" && to % 1 !== 0)) return stored;
  throw invalidOption("map", `gives ${to}, which the grid's type, ${dtype}, cannot hold`);
}

function tableOf(
  dtype: DType,
  plan: Omit<RelabelPlan, "table">,
  { keep, map = [], background }: Checked,
): ValueTable {
  const { rule, isMask, dropped } = plan;
  const [key, target, result] = [dtype, dtype, plan.dtype].map((type) => new Element(type));
  const resultOf = (value: Value): Element => {
    const isForeground = (rule.low <= value && value <= rule.high) === rule.inside;
    result.store(isMask ? Number(isForeground) : isForeground ? value : 0);
    return result;
  };
  // A value that the type cannot hold occurs in no pixel.
  const canOccur = (value: Value): boolean => key.store(value) == value;

  const mapped = new ValueTable(map.length + 2);
  for (const [from, to] of map) {
    const { words } = resultOf(checkTarget(to, dtype, target));
    if (!canOccur(from)) continue;
    if (mapped.get(key)?.some((word, at) => word !== words[at])) {
      throw invalidOption("map", `gives ${from} two different values: list it once`);
    }
    mapped.set(key, result);
  }
  if (!keep) {
    for (const value of [0, background ?? 0]) {
      if (canOccur(value) && !mapped.get(key)) mapped.set(key, resultOf(value));
    }
    return mapped;
  }
  const kept = new ValueTable(keep.length + 1);
  key.store(0);
  result.store(dropped!);
  kept.set(key, result);
  for (const value of keep) {
    if (!canOccur(value)) continue;
    const words = mapped.get(key);
    if (words) result.words.set(words);
    kept.set(key, words ? result : resultOf(value));
  }
  return kept;
}

export function planRelabel({ dtype }: GridLayout, options?: RelabelOptions<unknown>): RelabelPlan {
  const checked = checkCall("relabel", options, RELABEL_OPTIONS);
  const { keep, map, background, binary, invert } = checked;
  const rule = maskRule(dtype, checked);
  const isMask = binary || !rule.byValue;
  const plan = {
    dtype: isMask ? "uint8" : dtype,
    isMask,
    rule,
    dropped: keep && Number(invert),
  } as const;
  const namesValues = keep || map || (!isMask && background !== undefined);
  return { ...plan, table: namesValues ? tableOf(dtype, plan, checked) : undefined };
}
