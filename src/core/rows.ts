import { allocate, dtypeOf, type TypedArray } from "./dtype.js";

/** The numbers of the rows, out of `size`, that `keeps` accepts. */
export function rowsWhere(size: number, keeps: (row: number) => unknown): Uint32Array {
  const all = new Uint32Array(size);
  let count = 0;
  for (let row = 0; row < size; row++) if (keeps(row)) all[count++] = row;
  return all.subarray(0, count);
}

/** A copy of some of the `size` rows of an array. */
export function takeRows<T extends TypedArray>(values: T, size: number, rows: Uint32Array): T {
  const width = size && values.length / size;
  const taken = allocate(dtypeOf(values), rows.length * width) as T;
  for (let row = 0, to = 0; row < rows.length; row++) {
    for (let at = rows[row] * width, end = at + width; at < end; at++) taken[to++] = values[at];
  }
  return taken;
}
