// Sorted lists of numbers, in place of maps, which end at 2²⁴ entries.
import { allocate, dtypeOf, isBigInt, isFloat, type TypedArray } from "./dtype.js";

/** Sorts in place. */
export function distinct<T extends TypedArray>(values: T): T {
  values.sort();
  let count = 0;
  for (let at = 0; at < values.length; at++) {
    if (count === 0 || values[at] !== values[count - 1]) values[count++] = values[at];
  }
  return values.subarray(0, count) as T;
}

/** The first place whose value is not below `value`. */
export function placeOf(sorted: TypedArray, value: number | bigint): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (sorted[middle] < value) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** A table by value may be this many times as long as the list of labels. */
const MOST_SPARSE = 8;

/**
 * Returns a function that gives a label's row in a sorted list, and for any other value some row that
 * does not hold it. Labels are mostly small whole numbers, for which a table saves the search.
 */
export function rowFinder(labels: TypedArray): (label: number | bigint) => number {
  const dtype = dtypeOf(labels);
  const isDense =
    !isFloat(dtype) &&
    !isBigInt(dtype) &&
    labels[0] >= 0 &&
    labels[labels.length - 1] < MOST_SPARSE * labels.length;
  if (!isDense) return (label) => placeOf(labels, label);
  const rows = allocate("uint32", (labels.at(-1) as number) + 1);
  for (let row = 0; row < labels.length; row++) rows[labels[row] as number] = row;
  return (label) => rows[label as number] ?? 0;
}

/** The distinct values of a list in order, and the place of each item among them. */
export function placesAmongDistinct(items: TypedArray): {
  values: TypedArray;
  places: Uint32Array;
} {
  const values = distinct(items.slice()).slice();
  const places = allocate("uint32", items.length);
  for (let at = 0, place = -1; at < items.length; at++) {
    // Labels mostly come in order, which saves the search.
    const next = Math.min(place + 1, values.length - 1);
    places[at] = place = values[next] === items[at] ? next : placeOf(values, items[at]);
  }
  return { values, places };
}

/** Visits the items of several sorted lists in order. A visited item may be overwritten. */
export function visitInOrder(
  lists: readonly Float64Array[],
  visit: (list: number, at: number) => void,
): void {
  const next = new Uint32Array(lists.length);
  const heads = Float64Array.from(lists, (list) => list[0] ?? Infinity);
  const heap = Uint32Array.from(lists.keys()).sort((a, b) => heads[a] - heads[b] || 0);
  while (heads[heap[0]] < Infinity) {
    const list = heap[0];
    visit(list, next[list]++);
    heads[list] = next[list] < lists[list].length ? lists[list][next[list]] : Infinity;
    let place = 0;
    for (let child = 1; child < heap.length; place = child, child = 2 * child + 1) {
      if (child + 1 < heap.length && heads[heap[child + 1]] < heads[heap[child]]) child++;
      if (heads[list] <= heads[heap[child]]) break;
      heap[place] = heap[child];
    }
    heap[place] = list;
  }
}
