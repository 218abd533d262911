// The columns of a text file that float64 does not hold: words, leading zeros and 64-bit integers.
import type { TypedArray } from "../../../core/dtype.js";

/** Whether a field is a whole number that float64 could not give back as it is written. */
export function needsSpelling(field: string): boolean {
  return /^-?(0\d+|\d{16,})$/.test(field);
}

/** A column as an attribute, as text, or as both. */
export interface ReadColumn {
  values?: TypedArray;
  text?: string[];
}

function asIntegers(cells: readonly string[]): TypedArray | undefined {
  if (!cells.every((cell) => /^(0|-?[1-9]\d{0,19})$/.test(cell))) return undefined;
  const integers = cells.map(BigInt);
  return [BigInt64Array, BigUint64Array]
    .map((type) => type.from(integers))
    .find((values) => values.every((value, row) => value === integers[row]));
}

/** `spelt` has the cells of the column that were kept as they are written, and holes for the rest. */
export function settleColumn(
  numbers: Float64Array | undefined,
  spelt: readonly string[],
  count: number,
): ReadColumn {
  const shown = (row: number): string =>
    !numbers || Number.isNaN(numbers[row]) ? "" : String(numbers[row]);
  const isExact = (cell: string, row: number): boolean =>
    cell === shown(row) && !(Math.abs(numbers?.[row] ?? 0) >= 2 ** 53);
  if (spelt.every(isExact)) return { values: numbers };
  const text = Array.from({ length: count }, (_, row) => spelt[row] ?? shown(row));
  const integers = numbers && asIntegers(text);
  return integers ? { values: integers } : { values: numbers, text };
}
