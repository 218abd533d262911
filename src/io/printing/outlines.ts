// Prints the geometry of outlines, as a column with one text for each label.
import type { Outlines } from "../../core/outlines.js";
import { MIXED, MIXED_BYTES, MOST_NUMBER_BYTES } from "./kernels/layout.js";
import type { Printer } from "./printer.js";
import type { StoredColumn } from "./rows.js";

/** The labels from `first` up to, but not including, `end`. */
export type LabelRange = readonly [first: number, end: number];

/** Text is handed on in parts of about this many points. */
const POINTS_PER_PART = 2 ** 16;
/** Two brackets and a comma go around each position, ring, polygon and label. */
const BRACKET_BYTES = 3;

export function* labelRanges(outlines: Outlines): Generator<LabelRange> {
  const { count, polygonOffsets, ringOffsets, pointOffsets } = outlines;
  const firstPointOf = (row: number): number => pointOffsets[ringOffsets[polygonOffsets[row]]];
  for (let first = 0, end = 1; first < count; first = end++) {
    const limit = firstPointOf(first) + POINTS_PER_PART;
    while (end < count && firstPointOf(end) < limit) end++;
    yield [first, end];
  }
}

/** Copies the labels' geometry into memory, and has `print` call a kernel with its parameters. */
function printGeometry(
  printer: Printer,
  { polygonOffsets, ringOffsets, pointOffsets, xy }: Outlines,
  [firstRow, endRow]: LabelRange,
  axes: number,
  print: (parameters: number[]) => void,
): StoredColumn {
  let [first, end, items] = [firstRow, endRow, 0];
  const lists = [polygonOffsets, ringOffsets, pointOffsets].map((offsets, level) => {
    const address = printer.store(new Uint32Array(offsets.subarray(first, end + 1)));
    const skipped = level === 0 ? 0 : first;
    items += end - first;
    [first, end] = [offsets[first], offsets[end]];
    return address - 4 * skipped;
  });
  const points = printer.store(new Float64Array(xy.subarray(2 * first, 2 * end))) - 16 * first;
  const pointBytes = axes * (MOST_NUMBER_BYTES + 1) + BRACKET_BYTES;
  const mostBytes = (end - first) * pointBytes + items * BRACKET_BYTES;
  const rows = endRow - firstRow;
  const address = printer.allocate(rows * MIXED_BYTES);
  print([printer.allocate(mostBytes), address, rows, ...lists, points]);
  return { kind: MIXED, width: MIXED_BYTES, address, mostBytes };
}

/** The `coordinates` of GeoJSON. Each row of `placement` has the weights of x and y, and a constant. */
export function storeCoordinates(
  printer: Printer,
  outlines: Outlines,
  range: LabelRange,
  placement: readonly number[][],
): StoredColumn {
  const isMirrored = placement[0][0] * placement[1][1] < placement[0][1] * placement[1][0];
  const weights = printer.store(Float64Array.from(placement.flat()));
  return printGeometry(printer, outlines, range, placement.length, (parameters) =>
    printer.kernels.printCoordinates(...parameters, weights, placement.length, Number(isMirrored)),
  );
}

/** The `d` of SVG paths. */
export function storePaths(printer: Printer, outlines: Outlines, range: LabelRange): StoredColumn {
  return printGeometry(printer, outlines, range, 2, (parameters) =>
    printer.kernels.printPaths(...parameters),
  );
}
