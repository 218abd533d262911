// From the values that a file stores to those that they stand for.
import { bytesOf, type DType, dtypeOf, isFloat, type TypedArray } from "../../core/dtype.js";
import { allocateForLoop, forRanges, totalOf } from "../../cpu/loops.js";

function scaleRange(
  first: number,
  end: number,
  stored: TypedArray,
  scale: number,
  intercept: number,
  values: TypedArray,
): void {
  for (let i = first; i < end; i++) values[i] = Number(stored[i]) * scale + intercept;
}

/** Fills `values`, which may be the same memory as `stored`. */
export function scaleInto<T extends TypedArray>(
  values: T,
  stored: TypedArray,
  scale: number,
  intercept: number,
): T {
  forRanges(stored.length, scaleRange, stored, scale, intercept, values);
  return values;
}

/** In float64, so that a threshold falls where it does in nibabel and pydicom. */
export function applyScale(stored: TypedArray, scale: number, intercept: number): Float64Array {
  return scaleInto(allocateForLoop("float64", stored.length), stored, scale, intercept);
}

/** The narrowest type that holds NaN beside the values of `dtype`. */
export function floatTypeFor(dtype: DType): "float32" | "float64" {
  return dtype === "float32" || bytesOf(dtype) <= 2 ? "float32" : "float64";
}

/** The same values in another type, which must be wide enough for them. */
export function convertValues(values: TypedArray, dtype: DType): TypedArray {
  if (dtypeOf(values) === dtype) return values;
  // Adding -0 changes no value, not even -0.
  return scaleInto(allocateForLoop(dtype, values.length), values, 1, -0);
}

const LARGEST_FLOAT32 = 3.4028234663852886e38;

/** Programs print the limits of float32, their favourite marks, with too few digits. */
function asFloat32(value: number): number {
  const isLimit = Math.abs(Math.abs(value) / LARGEST_FLOAT32 - 1) < 1e-5;
  return isLimit ? Math.sign(value) * LARGEST_FLOAT32 : Math.fround(value);
}

/** Gives whether the mark occurs, whether the other numbers vary, and the first of those. */
function surveyRange(first: number, end: number, stored: TypedArray, mark: number): number[] {
  let [occurs, varies, other] = [false, false, NaN];
  for (let i = first; i < end && !(occurs && varies); i++) {
    const value = Number(stored[i]);
    if (value === mark) occurs = true;
    else if (Number.isNaN(other)) other = value;
    else varies ||= value !== other && !Number.isNaN(value);
  }
  return [Number(occurs), Number(varies), other];
}

function blankRange(first: number, end: number, values: TypedArray, mark: number): void {
  for (let i = first; i < end; i++) if (values[i] === mark) values[i] = NaN;
}

/**
 * Turns the cells that hold `noData` into NaN, which no threshold, range or statistic takes in.
 * Gives `undefined` where there is none, and for a mask whose background is merely called no data.
 */
export function blankNoData(stored: TypedArray, noData: number): TypedArray | undefined {
  const dtype = dtypeOf(stored);
  const mark = dtype === "float32" ? asFloat32(noData) : noData;
  if (Number.isNaN(mark)) return undefined;
  const ranges = forRanges(stored.length, surveyRange, stored, mark);
  const others = new Set(ranges.map((own) => own[2]).filter((other) => !Number.isNaN(other)));
  const varies = totalOf(ranges, 1) > 0 || others.size > 1;
  if (totalOf(ranges) === 0 || (mark === 0 && !varies)) return undefined;
  const values = convertValues(stored, isFloat(dtype) ? dtype : floatTypeFor(dtype));
  forRanges(values.length, blankRange, values, mark);
  return values;
}
