import { allocate } from "../core/dtype.js";

const DIGIT_BITS = 11;
const DIGIT_MASK = 2 ** DIGIT_BITS - 1;
/** Moving this many rows takes a few milliseconds. */
const ROWS_PER_STEP = 2 ** 18;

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

/** Sorts as `orderBy` does, and yields now and then, so that a caller can let the event loop run. */
export function* orderInSteps(...columns: Uint32Array[]): Generator<void, Uint32Array> {
  const { length } = columns[0];
  let [order, next] = [allocate("uint32", length), allocate("uint32", length)];
  for (let row = 0; row < length; row++) order[row] = row;
  for (const column of columns.reverse()) {
    const varying = varyingBits(column);
    for (let shift = 0; shift < 32; shift += DIGIT_BITS) {
      if (((varying >>> shift) & DIGIT_MASK) === 0) continue;
      const places = placesOf(column, shift);
      for (let first = 0; first < length; first += ROWS_PER_STEP) {
        yield;
        placeRows(column, shift, order.subarray(first, first + ROWS_PER_STEP), places, next);
      }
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

/** The rows in order of the first column, then of the second and so on: a stable radix sort. */
export function orderBy(...columns: Uint32Array[]): Uint32Array {
  for (const steps = orderInSteps(...columns); ;) {
    const { done, value } = steps.next();
    if (done) return value;
  }
}
