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

/** The part of some outlines that belongs to a range of labels. The offsets are those of the whole. */
export interface Geometry {
  /** Of polygons, rings and points. */
  readonly offsets: readonly Uint32Array[];
  readonly xy: Float64Array;
  /**
   * With this it is printed as the `coordinates` of GeoJSON, and else as the `d` of SVG paths. Each row
   * has the weights of x and y, and a constant.
   */
  readonly placement?: readonly number[][];
}

export function geometryOf(
  { polygonOffsets, ringOffsets, pointOffsets, xy }: Outlines,
  range: LabelRange,
  placement?: Geometry["placement"],
): Geometry {
  let [first, end] = range;
  const offsets = [polygonOffsets, ringOffsets, pointOffsets].map((all) => {
    const own = new Uint32Array(all.subarray(first, end + 1));
    [first, end] = [all[first], all[end]];
    return own;
  });
  return { offsets, xy: new Float64Array(xy.subarray(2 * first, 2 * end)), placement };
}

export function storeGeometry(
  printer: Printer,
  { offsets, xy, placement }: Geometry,
): StoredColumn {
  // Each list is addressed as if the items before its first were there too.
  const lists = offsets.map(
    (own, level) => printer.store(own) - 4 * (offsets[level - 1]?.[0] ?? 0),
  );
  const points = printer.store(xy) - 16 * offsets[2][0];
  const items = offsets.reduce((sum, { length }) => sum + length, 0);
  const pointBytes = (placement?.length ?? 2) * (MOST_NUMBER_BYTES + 1) + BRACKET_BYTES;
  const mostBytes = (xy.length / 2) * pointBytes + items * BRACKET_BYTES;
  const rows = offsets[0].length - 1;
  const address = printer.allocate(rows * MIXED_BYTES);
  const parameters = [printer.allocate(mostBytes), address, rows, ...lists, points];
  if (placement) {
    const isMirrored = placement[0][0] * placement[1][1] < placement[0][1] * placement[1][0];
    const weights = printer.store(Float64Array.from(placement.flat()));
    printer.kernels.printCoordinates(...parameters, weights, placement.length, Number(isMirrored));
  } else printer.kernels.printPaths(...parameters);
  return { kind: MIXED, width: MIXED_BYTES, address, mostBytes };
}
