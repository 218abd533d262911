import { allocate, dtypeOf, type TypedArray } from "./dtype.js";

/** The numbers of the rows, out of `size`, that `keeps` accepts. */
export function rowsWhere(size: number, keeps: (row: number) => unknown): Uint32Array {
  const all = new Uint32Array(size);
  let count = 0;
  for (let row = 0; row < size; row++) if (keeps(row)) all[count++] = row;
  return all.subarray(0, count);
}

type Words = Uint8Array | Uint16Array | Int32Array;

/** Values are copied as bit patterns, since a loop that has seen many array types is several times slower. */
function wordsOf({ buffer, byteOffset, byteLength, BYTES_PER_ELEMENT }: TypedArray): Words {
  if (BYTES_PER_ELEMENT === 1) return new Uint8Array(buffer, byteOffset, byteLength);
  if (BYTES_PER_ELEMENT === 2) return new Uint16Array(buffer, byteOffset, byteLength / 2);
  return new Int32Array(buffer, byteOffset, byteLength / 4);
}

function copyRows(from: Words, to: Words, width: number, rows: Uint32Array): void {
  if (width === 1) {
    for (let row = 0; row < rows.length; row++) to[row] = from[rows[row]];
    return;
  }
  for (let row = 0, next = 0; row < rows.length; row++) {
    for (let at = rows[row] * width, end = at + width; at < end; at++) to[next++] = from[at];
  }
}

/** A copy of some of the `size` rows of an array. */
export function takeRows<T extends TypedArray>(values: T, size: number, rows: Uint32Array): T {
  const taken = allocate(dtypeOf(values), rows.length * (size && values.length / size)) as T;
  const words = wordsOf(values);
  copyRows(words, wordsOf(taken), size && words.length / size, rows);
  return taken;
}
