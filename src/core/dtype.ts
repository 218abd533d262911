import { showBytes, tooLarge } from "./errors.js";

export type NumberArray =
  | Int8Array
  | Uint8Array
  | Uint8ClampedArray
  | Int16Array
  | Uint16Array
  | Int32Array
  | Uint32Array
  | Float32Array
  | Float64Array;

export type TypedArray = NumberArray | BigInt64Array | BigUint64Array;

/** The typed array of each element type, by NumPy's name for it. */
export const ARRAY_TYPES = {
  int8: Int8Array,
  uint8: Uint8Array,
  int16: Int16Array,
  uint16: Uint16Array,
  int32: Int32Array,
  uint32: Uint32Array,
  int64: BigInt64Array,
  uint64: BigUint64Array,
  float32: Float32Array,
  float64: Float64Array,
} as const;

export type DType = keyof typeof ARRAY_TYPES;

export type ArrayOf<D extends DType> = (typeof ARRAY_TYPES)[D]["prototype"];

const DTYPES_BY_TAG = /* @__PURE__ */ (() =>
  new Map<string, DType>([
    ...Object.entries(ARRAY_TYPES).map(([dtype, { name }]) => [name, dtype as DType] as const),
    ["Uint8ClampedArray", "uint8"],
  ]))();

/** Goes by the array's tag, which a `Buffer` and an array from another realm also have. */
export function dtypeOf(data: TypedArray): DType;
export function dtypeOf(data: unknown): DType | undefined;
export function dtypeOf(data: unknown): DType | undefined {
  return ArrayBuffer.isView(data)
    ? DTYPES_BY_TAG.get((data as TypedArray)[Symbol.toStringTag])
    : undefined;
}

export function bytesOf(dtype: DType): number {
  return ARRAY_TYPES[dtype].BYTES_PER_ELEMENT;
}

export function isFloat(dtype: DType): boolean {
  return dtype.startsWith("float");
}

export function isBigInt(dtype: DType): boolean {
  return dtype.endsWith("int64");
}

/** A new array, or a `too-large` refusal that gives its size. */
export function allocate<D extends DType>(dtype: D, length: number): ArrayOf<D> {
  try {
    return new ARRAY_TYPES[dtype](length);
  } catch {
    throw tooLargeFor(dtype, length);
  }
}

export function tooLargeFor(dtype: DType, length: number): Error {
  const size = showBytes(length * bytesOf(dtype));
  return tooLarge(`${length} ${dtype} values (${size}) do not fit in memory: work in parts`);
}

export function asBytes(data: ArrayBufferView): Uint8Array {
  return new Uint8Array(data.buffer, data.byteOffset, data.byteLength);
}
