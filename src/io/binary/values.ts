// From the values that a file stores to those that they stand for.
import {
  allocate,
  bytesOf,
  type DType,
  dtypeOf,
  isFloat,
  type TypedArray,
} from "../../core/dtype.js";

/** In float64, so that a threshold falls where it does in nibabel and pydicom. */
export function applyScale(stored: TypedArray, scale: number, intercept: number): Float64Array {
  const values = allocate("float64", stored.length);
  for (let i = 0; i < values.length; i++) values[i] = Number(stored[i]) * scale + intercept;
  return values;
}

/** The narrowest type that holds NaN beside the values of `dtype`. */
export function floatTypeFor(dtype: DType): "float32" | "float64" {
  return dtype === "float32" || bytesOf(dtype) <= 2 ? "float32" : "float64";
}

/** The same values in another type, which must be wide enough for them. */
export function convertValues(values: TypedArray, dtype: DType): TypedArray {
  if (dtypeOf(values) === dtype) return values;
  const converted = allocate(dtype, values.length);
  for (let i = 0; i < values.length; i++) converted[i] = Number(values[i]);
  return converted;
}

const LARGEST_FLOAT32 = 3.4028234663852886e38;

/** Programs print the limits of float32, their favourite marks, with too few digits. */
function asFloat32(value: number): number {
  const isLimit = Math.abs(Math.abs(value) / LARGEST_FLOAT32 - 1) < 1e-5;
  return isLimit ? Math.sign(value) * LARGEST_FLOAT32 : Math.fround(value);
}

/**
 * Turns the cells that hold `noData` into NaN, which no threshold, range or statistic takes in.
 * Gives `undefined` where there is none, and for a mask whose background is merely called no data.
 */
export function blankNoData(stored: TypedArray, noData: number): TypedArray | undefined {
  const dtype = dtypeOf(stored);
  const mark = dtype === "float32" ? asFloat32(noData) : noData;
  let [occurs, varies, other] = [false, false, NaN];
  for (let i = 0; i < stored.length && !(occurs && varies); i++) {
    const value = Number(stored[i]);
    if (value === mark) occurs = true;
    else if (Number.isNaN(other)) other = value;
    else varies ||= value !== other;
  }
  if (!occurs || (mark === 0 && !varies)) return undefined;
  const values = convertValues(stored, isFloat(dtype) ? dtype : floatTypeFor(dtype));
  for (let i = 0; i < values.length; i++) if (values[i] === mark) values[i] = NaN;
  return values;
}

/** Turns JPEG's full-range brightness and colour differences into red, green and blue, in place. */
export function convertToRgb(samples: Uint8Array, isPlanar: boolean): void {
  const pixels = samples.length / 3;
  const [step, apart] = isPlanar ? [1, pixels] : [3, 1];
  const clamped = new Uint8ClampedArray(samples.buffer, samples.byteOffset, samples.length);
  for (let at = 0; at < pixels * step; at += step) {
    const luma = samples[at];
    const blue = samples[at + apart] - 128;
    const red = samples[at + 2 * apart] - 128;
    clamped[at] = luma + 1.402 * red;
    clamped[at + apart] = luma - 0.344136 * blue - 0.714136 * red;
    clamped[at + 2 * apart] = luma + 1.772 * blue;
  }
}
