// Rows of two sums, keyed by one or two labels, which are added up over all blocks.
import { allocate, dtypeOf, type TypedArray } from "../../core/dtype.js";
import { distinct, placeOf } from "../../core/sorted.js";
import { orderBy } from "../../measure/order.js";

export interface Sums {
  a: TypedArray;
  b: TypedArray;
  first: Float64Array;
  second: Float64Array;
}

export const SUMS_COLUMNS = ["a", "b", "first", "second"] as const;

export function joinColumns<T extends TypedArray>(parts: readonly T[]): T {
  const length = parts.reduce((sum, part) => sum + part.length, 0);
  const joined = allocate(dtypeOf(parts[0]), length);
  parts.reduce((at, part) => (joined.set(part as never, at), at + part.length), 0);
  return joined as T;
}

function ranksOf(labels: TypedArray): Uint32Array {
  const values = distinct(labels.slice());
  return allocate("uint32", labels.length).map((_, row) => placeOf(values, labels[row]));
}

/** One row for each pair of labels, in order. */
export function addSums(parts: readonly Sums[]): Sums {
  const [a, b] = [joinColumns(parts.map(({ a }) => a)), joinColumns(parts.map(({ b }) => b))];
  const first = joinColumns(parts.map((part) => part.first));
  const second = joinColumns(parts.map((part) => part.second));
  const sums = { a: a.slice(), b: b.slice(), first: first.slice(), second: second.slice() };
  let count = 0;
  for (const row of orderBy(ranksOf(a), ranksOf(b))) {
    if (count === 0 || a[row] !== sums.a[count - 1] || b[row] !== sums.b[count - 1]) {
      sums.a[count] = a[row];
      sums.b[count] = b[row];
      sums.first[count] = sums.second[count] = 0;
      count++;
    }
    sums.first[count - 1] += first[row];
    sums.second[count - 1] += second[row];
  }
  return Object.fromEntries(
    SUMS_COLUMNS.map((name) => [name, sums[name].slice(0, count)]),
  ) as unknown as Sums;
}

export function withSign(sums: Sums, sign: number): Sums {
  const signed = (amount: number): number => sign * amount;
  return { ...sums, first: sums.first.map(signed), second: sums.second.map(signed) };
}
