import { allocate } from "../core/dtype.js";

const DIGIT_BITS = 11;
const DIGIT_MASK = 2 ** DIGIT_BITS - 1;

function varyingBits(column: Uint32Array): number {
  let varying = 0;
  for (let row = 1; row < column.length; row++) varying |= column[row] ^ column[0];
  return varying;
}

/** Where the rows of each digit start. */
function placesOf(column: Uint32Array, shift: number): Uint32Array {
  const places = new Uint32Array(DIGIT_MASK + 2);
  for (let row = 0; row < column.length; row++)
    places[((column[row] >>> shift) & DIGIT_MASK) + 1]++;
  for (let digit = 1; digit <= DIGIT_MASK; digit++) places[digit] += places[digit - 1];
  return places;
}

/** The rows in order of the first column, then of the second and so on: a stable radix sort. */
export function orderBy(...columns: Uint32Array[]): Uint32Array {
  const { length } = columns[0];
  let [order, next] = [allocate("uint32", length), allocate("uint32", length)];
  for (let row = 0; row < length; row++) order[row] = row;
  for (const column of columns.reverse()) {
    const varying = varyingBits(column);
    for (let shift = 0; shift < 32; shift += DIGIT_BITS) {
      if (((varying >>> shift) & DIGIT_MASK) === 0) continue;
      placeRows(column, shift, order, placesOf(column, shift), next);
      [order, next] = [next, order];
    }
  }
  return order;
}

function placeRows(
  column: Uint32Array,
  shift: number,
  rows: Uint32Array,
  places: Uint32Array,
  next: Uint32Array,
): void {
  for (let at = 0; at < rows.length; at++) {
    next[places[(column[rows[at]] >>> shift) & DIGIT_MASK]++] = rows[at];
  }
}
