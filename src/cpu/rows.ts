// Chooses some rows of arrays, and copies them.
import { allocate, dtypeOf, type TypedArray } from "../core/dtype.js";
import { allocateShared, isShared } from "../core/shared.js";
import { allocateForLoop, forRanges, RANGE_ITEMS, totalOf } from "./loops.js";

/** The numbers of the rows, out of `size`, that `keeps` accepts. */
export function rowsWhere(size: number, keeps: (row: number) => unknown): Uint32Array {
  const all = new Uint32Array(size);
  let count = 0;
  for (let row = 0; row < size; row++) if (keeps(row)) all[count++] = row;
  return all.subarray(0, count);
}

function countInRange(first: number, end: number, mask: Uint8Array): number[] {
  let count = 0;
  for (let row = first; row < end; row++) count += Number(mask[row] !== 0);
  return [count];
}

/** How many values are not 0. */
export function countSet(mask: Uint8Array): number {
  return totalOf(forRanges(mask.length, countInRange, mask));
}

function listRange(
  first: number,
  end: number,
  mask: Uint8Array,
  starts: Uint32Array,
  rangeItems: number,
  rows: Uint32Array,
): void {
  for (let row = first, next = starts[first / rangeItems]; row < end; row++)
    if (mask[row] !== 0) rows[next++] = row;
}

/** The numbers of the rows where `mask` is not 0. */
export function rowsSetIn(mask: Uint8Array): Uint32Array {
  const counts = forRanges(mask.length, countInRange, mask);
  const starts = allocate("uint32", counts.length + 1);
  counts.forEach((count, range) => (starts[range + 1] = starts[range] + count[0]));
  const rows = (isShared(mask) ? allocateShared : allocate)("uint32", starts[counts.length]);
  forRanges(mask.length, listRange, mask, starts, RANGE_ITEMS, rows);
  return rows;
}

type Words = Uint8Array | Uint16Array | Int32Array;

/** Values are copied as bit patterns, since a loop that has seen many array types is several times slower. */
function wordsOf({ buffer, byteOffset, byteLength, BYTES_PER_ELEMENT }: TypedArray): Words {
  if (BYTES_PER_ELEMENT === 1) return new Uint8Array(buffer, byteOffset, byteLength);
  if (BYTES_PER_ELEMENT === 2) return new Uint16Array(buffer, byteOffset, byteLength / 2);
  return new Int32Array(buffer, byteOffset, byteLength / 4);
}

function copyRows(
  first: number,
  end: number,
  from: Words,
  to: Words,
  width: number,
  rows: Uint32Array,
): void {
  if (width === 1) {
    for (let row = first; row < end; row++) to[row] = from[rows[row]];
    return;
  }
  for (let row = first, next = first * width; row < end; row++) {
    for (let at = rows[row] * width, stop = at + width; at < stop; at++) to[next++] = from[at];
  }
}

/** A copy of some of the `size` rows of an array. */
export function takeRows<T extends TypedArray>(values: T, size: number, rows: Uint32Array): T {
  const taken = allocateForLoop(dtypeOf(values), rows.length, size && values.length / size) as T;
  const words = wordsOf(values);
  forRanges(rows.length, copyRows, words, wordsOf(taken), size && words.length / size, rows);
  return taken;
}

function copyComponent(
  first: number,
  end: number,
  values: TypedArray,
  width: number,
  component: number,
  part: TypedArray,
): void {
  for (let row = first; row < end; row++) part[row] = values[row * width + component];
}

/** One of the `width` values of each row. */
export function componentOf(
  values: TypedArray,
  width: number,
  component: number,
  dtype = dtypeOf(values),
): TypedArray {
  const part = allocateForLoop(dtype, values.length / width);
  forRanges(part.length, copyComponent, values, width, component, part);
  return part;
}
