// Columns that relate each row of a table to other labels.
import type { TypedArray } from "../core/dtype.js";
import { invalidOption } from "../core/errors.js";
import type { Value } from "../core/mask.js";
import { placeOf } from "../core/sorted.js";
import type { TableColumns } from "../io/types.js";
import type { Contacts } from "../ops/contacts/plan.js";
import type { Gaps } from "../ops/gaps/plan.js";
import type { Overlaps } from "../ops/overlaps/plan.js";
import type { GridValue } from "./values.js";

/** How many other labels each of `labels` touches. */
export function neighborColumn(
  labels: TypedArray,
  { a, b }: Pick<Contacts, "a" | "b">,
): TableColumns {
  const ends = [a, b.slice().sort()];
  const neighbors = new Uint32Array(labels.length);
  for (const sorted of ends) {
    for (let [row, at] = [0, 0]; at < sorted.length; at++) {
      while (labels[row] < sorted[at]) row++;
      neighbors[row]++;
    }
  }
  return { neighbors };
}

function checkSameLabels(labels: TypedArray, others: TypedArray | undefined, option: string): void {
  if (labels.length === others?.length && labels.every((label, row) => label == others[row]))
    return;
  throw invalidOption(option, "must be made from the labels that are measured");
}

export function gapColumns(labels: TypedArray, { label, nearest, distance }: Gaps): TableColumns {
  checkSameLabels(labels, nearest && label, "gaps");
  return { nearest, gap: distance };
}

/** `labels` are those that were tracked, unless they `areTracks` already. */
export function trackColumns(
  labels: TypedArray,
  { linked, tracker }: NonNullable<GridValue["tracked"]>,
  areTracks: boolean,
): TableColumns {
  if (!areTracks) checkSameLabels(labels, linked.label, "tracks");
  const track = areTracks ? (labels as Uint32Array) : linked.track;
  return { track, parent_track: track.map((own) => tracker.parentOf(own)) };
}

/** The label of the second grid that covers most of each of `labels`: the lowest among equals, or 0. */
export function parentColumns(labels: TypedArray, { count, a, b, size }: Overlaps): TableColumns {
  const parent = new (b.constructor as Float64ArrayConstructor)(labels.length) as TypedArray;
  const [covered, cells] = [new Float64Array(labels.length), new Float64Array(labels.length)];
  for (let [row, at] = [0, 0]; at < count; at++) {
    while (labels[row] < a[at]) row++;
    if (labels[row] !== a[at]) continue;
    cells[row] += size[at];
    if (b[at] && size[at] > covered[row]) [parent[row], covered[row]] = [b[at], size[at]];
  }
  return { parent, parent_share: covered.map((part, row) => part / cells[row]) };
}

/** For each of `labels`, how many labels of the first grid of `overlaps` have it as their parent. */
export function countChildren(labels: TypedArray, overlaps: Overlaps): Uint32Array {
  const children = overlaps.a.filter((label, at) => !!label && label !== overlaps.a[at - 1]);
  const counts = new Uint32Array(labels.length);
  for (const parent of parentColumns(children, overlaps).parent as TypedArray) {
    const row = placeOf(labels, parent);
    if (parent && labels[row] == parent) counts[row]++;
  }
  return counts;
}

/** The other table's columns under a prefix, with a row for each of `labels`. One that it lacks has no pixels. */
export function joinColumns(
  labels: TypedArray,
  prefix: string,
  { label, ...columns }: TableColumns,
): TableColumns {
  const others = label as TypedArray;
  const rows = Array.from(labels as ArrayLike<Value>, (own) => {
    const row = placeOf(others, own);
    return others[row] == own ? row : -1;
  });
  const joined = Object.entries(columns).flatMap(([name, values]) => {
    if (name === "value" || name === "unit") return [];
    const missing = name === "size" || name === "volume" ? 0 : NaN;
    const own = Float64Array.from(rows, (row) => (row < 0 ? missing : Number(values[row])));
    return [
      [`${prefix}_${name}`, values instanceof Float32Array ? Float32Array.from(own) : own] as const,
    ];
  });
  return Object.fromEntries(joined);
}
