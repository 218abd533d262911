import { flag, type Option, type OptionsOf } from "./declarations.js";
import { bytesOf, type DType, isBigInt, isFloat } from "./dtype.js";
import { invalid, invalidOption, show } from "./errors.js";
import { listOf } from "./options.js";

export type Value = number | bigint;

/** A value of a pixel. */
export function pixelValue(): Option<Value> {
  return { kind: "value", check: checkValue };
}

export function valueRange(): Option<readonly [Value, Value]> {
  return { kind: "range", check: checkRange };
}

export const MASK_OPTIONS = {
  /** Foreground is above this. */
  threshold: pixelValue(),
  /** Foreground is in this range, inclusive. */
  range: valueRange(),
  /** Swaps foreground and background. */
  invert: flag(),
};

export const BACKGROUND_OPTIONS = {
  /** The value that is background in place of 0. */
  background: pixelValue(),
};

/** Which pixels are foreground. Without these, it is whatever is neither 0 nor NaN. */
export type MaskOptions = OptionsOf<typeof MASK_OPTIONS>;

/**
 * A test that kernels can make in the grid's own type: a cell is foreground when
 * `low <= value && value <= high` equals `inside`, and a NaN is foreground when `nan` is set.
 * Both bounds are values of the type (bigints for 64-bit integers); `low > high` holds nothing.
 */
export interface MaskRule {
  readonly low: Value;
  readonly high: Value;
  readonly inside: boolean;
  readonly nan: boolean;
  /** Foreground cells keep their values apart; otherwise all count as one value. */
  readonly byValue: boolean;
}

type Bounds = Pick<MaskRule, "low" | "high">;

export function invertRule(rule: MaskRule): MaskRule {
  return { ...rule, inside: !rule.inside, nan: !rule.nan, byValue: false };
}

/** The float of this type next above a value of it. */
function nextFloat(value: number, dtype: DType): number {
  const step = value >= 0 ? 1 : -1;
  if (dtype === "float32") {
    const cell = Float32Array.of(value + 0);
    new Int32Array(cell.buffer)[0] += step;
    return cell[0];
  }
  const cell = Float64Array.of(value + 0);
  new BigInt64Array(cell.buffer)[0] += BigInt(step);
  return cell[0];
}

function floatBounds(dtype: DType, min: Value, max: Value, aboveMin: boolean): Bounds {
  const nearest = (value: Value): number =>
    dtype === "float32" ? Math.fround(Number(value)) : Number(value);
  let low = nearest(min);
  let high = nearest(max);
  if (aboveMin && min === Infinity) return { low: 1, high: 0 };
  if (aboveMin ? low <= min : low < min) low = nextFloat(low, dtype);
  if (high > max) high = -nextFloat(-high, dtype);
  return { low, high };
}

function integerBounds(dtype: DType, min: Value, max: Value, aboveMin: boolean): Bounds {
  const values = 1n << BigInt(8 * bytesOf(dtype));
  const least = dtype.startsWith("u") ? 0n : -values / 2n;
  const most = least + values - 1n;
  const floor = (value: Value): bigint => {
    if (value < least) return least - 1n;
    if (value > most) return most + 1n;
    return typeof value === "bigint" ? value : BigInt(Math.floor(value));
  };
  const first = aboveMin || floor(min) < min ? floor(min) + 1n : floor(min);
  const low = first < least ? least : first;
  const high = floor(max) > most ? most : floor(max);
  const cast = isBigInt(dtype) ? BigInt : Number;
  return low > high ? { low: cast(1), high: cast(0) } : { low: cast(low), high: cast(high) };
}

function boundsIn(dtype: DType, min: Value, max: Value, aboveMin = false): Bounds {
  return (isFloat(dtype) ? floatBounds : integerBounds)(dtype, min, max, aboveMin);
}

function isValue(value: unknown): value is Value {
  return typeof value === "bigint" || (typeof value === "number" && !Number.isNaN(value));
}

function checkValue(name: string, value: unknown): Value {
  if (isValue(value)) return value;
  const wayOut = value === "otsu" ? ": pass otsu(grid)" : "";
  throw invalidOption(name, `must be a number or a bigint, but is ${show(value)}${wayOut}`);
}

function checkRange(name: string, range: unknown): [Value, Value] {
  const ends = listOf(range);
  if (ends?.length !== 2 || !ends.every(isValue) || ends[0] > ends[1]) {
    throw invalidOption(name, `must be [min, max] with min not above max, but is ${show(range)}`);
  }
  return [ends[0], ends[1]];
}

type RuleOptions = MaskOptions & { background?: Value; sites?: readonly [Value, Value] };

function plainRule(dtype: DType, options: RuleOptions): MaskRule {
  if (options.threshold !== undefined) {
    const bounds = boundsIn(dtype, checkValue("threshold", options.threshold), Infinity, true);
    return { ...bounds, inside: true, nan: false, byValue: false };
  }
  if (options.range !== undefined) {
    const bounds = boundsIn(dtype, ...checkRange("range", options.range));
    return { ...bounds, inside: true, nan: false, byValue: false };
  }
  if (options.sites !== undefined) {
    const bounds = boundsIn(dtype, ...checkRange("sites", options.sites));
    return { ...bounds, inside: false, nan: true, byValue: true };
  }
  const background = checkValue("background", options.background ?? 0);
  return { ...boundsIn(dtype, background, background), inside: false, nan: false, byValue: true };
}

export function maskRule(dtype: DType, options: RuleOptions): MaskRule {
  const names = ["threshold", "range", "background", "sites"] as const;
  const given = names.filter((name) => options[name] !== undefined);
  if (given.length > 1) {
    throw invalid(
      (name) => `${given.map(name).join(" and ")} each say what the foreground is: give only one`,
    );
  }
  const rule = plainRule(dtype, options);
  if (!options.invert) return rule;
  // NaN marks a pixel without data, which lies on neither side of a threshold.
  return { ...invertRule(rule), nan: rule.byValue && !rule.nan };
}
