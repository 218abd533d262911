// The scores of two masks, from their overlaps and the distances between their surfaces.
import { allocate, type TypedArray } from "../../core/dtype.js";
import { concatenated } from "../../core/columns.js";
import { distinct, placeOf } from "../../core/sorted.js";
import { cellVolume } from "../../core/table.js";
import { piecesOf } from "../../cpu/arrays.js";
import { forSegments } from "../../cpu/loops.js";
import { percentileOf, searchMetricOf, type SurfaceSquares } from "../../measure/surfaces.js";
import type { Overlaps } from "../overlaps/plan.js";
import type { ComparisonPlan, MaskComparison } from "./plan.js";

/** Squares are float32, so a distance that equals the tolerance may come out this much above it. */
const ROUNDING = 1e-6;

type Columns<Name extends keyof MaskComparison> = Pick<MaskComparison, Name>;

/** Writes three numbers for each piece: its highest square, the sum of its roots, and how many are within `limit`. */
function sumPieces(
  first: number,
  end: number,
  squares: Float32Array,
  starts: Uint32Array,
  limit: number,
  totals: Float64Array,
): void {
  for (let piece = first; piece < end; piece++) {
    let [highest, sum, within] = [0, 0, 0];
    for (let at = starts[piece]; at < starts[piece + 1]; at++) {
      if (squares[at] > highest) highest = squares[at];
      if (squares[at] <= limit) within++;
      sum += Math.sqrt(squares[at]);
    }
    totals.set([highest, sum, within], 3 * piece);
  }
}

function surfaceScores(
  label: TypedArray,
  surfaces: SurfaceSquares[],
  plan: ComparisonPlan,
): Columns<"hausdorff" | "hausdorff95" | "meanSurface" | "surfaceDice"> {
  const { unit } = searchMetricOf(plan);
  const limit = Math.min((plan.tolerance / unit) ** 2 * (1 + ROUNDING), Number.MAX_VALUE);
  const [hausdorff, hausdorff95, sums, near, cells] = Array.from({ length: 5 }, () =>
    allocate("float64", label.length),
  );
  for (const { labels, starts, squares } of surfaces) {
    const rows = Array.from<number | bigint, number>(labels, (value) => rowOf(label, value));
    const pieces = piecesOf(starts);
    const totals = new Float64Array(3 * pieces.segments.length);
    forSegments(pieces.starts, sumPieces, squares, pieces.starts, limit, totals);
    pieces.segments.forEach((own, piece) => {
      const row = rows[own];
      hausdorff[row] = Math.max(hausdorff[row], unit * Math.sqrt(totals[3 * piece]));
      sums[row] += unit * totals[3 * piece + 1];
      near[row] += totals[3 * piece + 2];
    });
    rows.forEach((row, own) => {
      const percentile = percentileOf(squares.subarray(starts[own], starts[own + 1]));
      hausdorff95[row] = Math.max(hausdorff95[row], unit * percentile);
      cells[row] += starts[own + 1] - starts[own];
    });
  }
  const perCell = (total: number, row: number): number => total / cells[row];
  return { hausdorff, hausdorff95, meanSurface: sums.map(perCell), surfaceDice: near.map(perCell) };
}

/** A sum over the matches, divided by the mean of the two grids' counts of objects. 0/0 is 1. */
export function shareOfObjects(
  sum: number,
  { matched, missed, extra }: Omit<MaskComparison["objects"], "f1">,
): number {
  return matched + missed + extra === 0 ? 1 : (2 * sum) / (2 * matched + missed + extra);
}

/** -1 for the background. */
function rowOf(label: TypedArray, value: number | bigint): number {
  if (!value) return -1;
  return placeOf(label, label instanceof Float64Array ? Number(value) : value);
}

function overlapScores(
  label: TypedArray,
  { count, a, b, size }: Overlaps,
  pixelVolume: number,
): Columns<"dice" | "iou" | "precision" | "recall" | "truthVolume" | "foundVolume" | "objects"> {
  const [inTruth, inFound, inBoth] = Array.from({ length: 3 }, () =>
    allocate("float64", label.length),
  );
  const rows = [a, b].map((values) => Int32Array.from(size, (_, at) => rowOf(label, values[at])));
  for (let at = 0; at < count; at++) {
    const [own, other] = [rows[0][at], rows[1][at]];
    if (own >= 0) inTruth[own] += size[at];
    if (other >= 0) inFound[other] += size[at];
    if (own >= 0 && own === other) inBoth[own] += size[at];
  }
  const matched = size.filter((shared, at) => {
    const [own, other] = [rows[0][at], rows[1][at]];
    return own >= 0 && other >= 0 && 3 * shared > inTruth[own] + inFound[other];
  }).length;
  const [missed, extra] = [inTruth, inFound].map((all) => all.filter(Boolean).length - matched);
  return {
    dice: inBoth.map((shared, row) => (2 * shared) / (inTruth[row] + inFound[row])),
    iou: inBoth.map((shared, row) => shared / (inTruth[row] + inFound[row] - shared)),
    precision: inBoth.map((shared, row) => shared / inFound[row]),
    recall: inBoth.map((shared, row) => shared / inTruth[row]),
    truthVolume: inTruth.map((pixels) => pixels * pixelVolume),
    foundVolume: inFound.map((pixels) => pixels * pixelVolume),
    objects: { matched, missed, extra, f1: shareOfObjects(matched, { matched, missed, extra }) },
  };
}

/** How the objects of two grids match, from their overlaps alone. */
export function objectsOf(overlaps: Overlaps): MaskComparison["objects"] {
  return overlapScores(distinct(concatenated([overlaps.a, overlaps.b])), overlaps, 1).objects;
}

export function scoresOf(
  overlaps: Overlaps,
  surfaces: SurfaceSquares[],
  plan: ComparisonPlan,
): MaskComparison {
  const label = distinct(concatenated(surfaces.map(({ labels }) => labels))).slice();
  const { objects, ...shares } = overlapScores(label, overlaps, cellVolume(plan));
  return {
    count: label.length,
    label,
    ...shares,
    ...surfaceScores(label, surfaces, plan),
    objects,
  };
}
