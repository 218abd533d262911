// Binary headers as tables of named fields, so that one table serves the reader and the writer.
import { bytesOf, type DType } from "../../core/dtype.js";
import { viewOf } from "./bytes.js";

/** Each field's offset, type and, for an array, length. */
export type Layout = Record<string, readonly [number, DType] | readonly [number, DType, number]>;

export type Values<L extends Layout> = {
  -readonly [Name in keyof L]: L[Name]["length"] extends 3 ? number[] : number;
};

type Getter = (view: DataView, at: number, littleEndian: boolean) => number;
type Setter = (view: DataView, at: number, value: number) => void;

const ACCESS: Record<DType, [Getter, Setter]> = {
  int8: [(view, at) => view.getInt8(at), (view, at, x) => view.setInt8(at, x)],
  uint8: [(view, at) => view.getUint8(at), (view, at, x) => view.setUint8(at, x)],
  int16: [(view, at, le) => view.getInt16(at, le), (view, at, x) => view.setInt16(at, x, true)],
  uint16: [(view, at, le) => view.getUint16(at, le), (view, at, x) => view.setUint16(at, x, true)],
  int32: [(view, at, le) => view.getInt32(at, le), (view, at, x) => view.setInt32(at, x, true)],
  uint32: [(view, at, le) => view.getUint32(at, le), (view, at, x) => view.setUint32(at, x, true)],
  int64: [
    (view, at, le) => Number(view.getBigInt64(at, le)),
    (view, at, x) => view.setBigInt64(at, BigInt(x), true),
  ],
  uint64: [
    (view, at, le) => Number(view.getBigUint64(at, le)),
    (view, at, x) => view.setBigUint64(at, BigInt(x), true),
  ],
  float32: [
    (view, at, le) => view.getFloat32(at, le),
    (view, at, x) => view.setFloat32(at, x, true),
  ],
  float64: [
    (view, at, le) => view.getFloat64(at, le),
    (view, at, x) => view.setFloat64(at, x, true),
  ],
};

export function getValue(view: DataView, at: number, dtype: DType, littleEndian = true): number {
  return ACCESS[dtype][0](view, at, littleEndian);
}

/** Everything is written little-endian. */
export function setValues(
  bytes: Uint8Array,
  offset: number,
  dtype: DType,
  values: readonly number[],
): void {
  const view = viewOf(bytes);
  values.forEach((value, i) => ACCESS[dtype][1](view, offset + i * bytesOf(dtype), value));
}

export function readStruct<L extends Layout>(
  bytes: Uint8Array,
  layout: L,
  littleEndian = true,
): Values<L> {
  const view = viewOf(bytes);
  const entries = Object.entries(layout).map(([name, [offset, dtype, length]]) => {
    const item = (i: number): number =>
      getValue(view, offset + i * bytesOf(dtype), dtype, littleEndian);
    return [name, length === undefined ? item(0) : Array.from({ length }, (_, i) => item(i))];
  });
  return Object.fromEntries(entries);
}

export function writeStruct<L extends Layout>(
  bytes: Uint8Array,
  layout: L,
  values: Partial<Values<L>>,
): Uint8Array {
  for (const [name, value] of Object.entries(values)) {
    if (value !== undefined) setValues(bytes, layout[name][0], layout[name][1], [value].flat());
  }
  return bytes;
}
