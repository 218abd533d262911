// The attributes with which xarray packs values into integers, and marks those that are missing.
import { allocate, type DType, isFloat, type TypedArray } from "../../core/dtype.js";
import { viewOf } from "../binary/bytes.js";
import { floatTypeFor } from "../binary/values.js";

export interface Packing {
  readonly scale: number;
  readonly intercept: number;
  /** The stored values that stand for no data. */
  readonly marks: readonly number[];
  /** The type of the unpacked values. */
  readonly dtype: "float32" | "float64";
}

/** In version 3, xarray spells a float's fill value as its eight bytes in base64. */
function numberIn(value: unknown): number {
  if (typeof value !== "string") return Number(value ?? NaN);
  return /^[\w+/]{11}=$/.test(value)
    ? viewOf(Buffer.from(value, "base64")).getFloat64(0, true)
    : Number(value);
}

export function packingOf(attributes: Record<string, unknown>, stored: DType): Packing | undefined {
  const scale = numberIn(attributes.scale_factor) || 1;
  const intercept = numberIn(attributes.add_offset) || 0;
  const isScaled = scale !== 1 || intercept !== 0;
  const marks = [attributes._FillValue, attributes.missing_value]
    .flat()
    .map((mark) => (stored === "float32" ? Math.fround(numberIn(mark)) : numberIn(mark)))
    // Masks and labels whose background 0 is called no data stay as they are.
    .filter((mark) => !Number.isNaN(mark) && (mark !== 0 || isScaled || isFloat(stored)));
  if (!isScaled && marks.length === 0) return undefined;
  return { scale, intercept, marks, dtype: isScaled ? "float64" : floatTypeFor(stored) };
}

export function unpack(
  stored: TypedArray,
  { scale, intercept, marks, dtype }: Packing,
): TypedArray {
  const values = allocate(dtype, stored.length);
  for (let i = 0; i < values.length; i++) {
    const value = Number(stored[i]);
    values[i] = marks.includes(value) ? NaN : value * scale + intercept;
  }
  return values;
}
