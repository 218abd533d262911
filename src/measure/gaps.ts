// The search for each label's nearest other label, as both engines make it.
//
// A label that shares a face across a pixel's shortest side needs no search. For the others, only
// surface pixels can be nearest. They lie in one tree of boxes, with their label's row as their
// fourth word, so a node that holds only the query's own label is passed over. All queries of a label
// share a float32 bound, which only prunes: squares are compared as whole numbers.
import { allocate } from "../core/dtype.js";
import { tooLarge } from "../core/errors.js";
import type { GridLayout } from "../core/grid.js";
import { highestSquare, type Metric, metricOf } from "../core/metric.js";
import { rowFinder } from "../core/sorted.js";
import { RECORD_WORDS } from "./kernels/layout.js";
import type { Counting } from "./tally.js";

/**
 * A label's gap is three words: the high and the low word of its square, and the row of the other
 * label. All are complemented, so that a label without a gap has zeros, and the least gap the
 * greatest words.
 */
export const GAP_WORDS = 3;

export function gapMetricOf({ spacing, size, cells }: GridLayout): Metric {
  const metric = metricOf(spacing);
  const fits =
    Math.max(cells, ...metric.weights) < 2 ** 32 && highestSquare(metric, size) < 2 ** 64;
  if (fits) return metric;
  throw tooLarge(
    "the squared distances in this grid do not fit 64 bits: round its spacing, or crop it",
  );
}

export const FACE_CONTACTS: Counting = { kind: "contacts", adjacency: 1 };

/** The gaps that the records of `FACE_CONTACTS` settle. `keys` are those of all labels, in order. */
export function gapsOfContacts(
  records: Uint32Array,
  keys: Uint32Array,
  grid: GridLayout,
): Uint32Array {
  const { weights } = gapMetricOf(grid);
  const axes = [0, 1, 2].filter((axis) => grid.size[axis] > 1);
  const least = Math.min(...axes.map((axis) => weights[axis]));
  const [z, y, x] = weights.map((weight) => Number(weight === least));
  const [gaps, rowOf] = [allocate("uint32", GAP_WORDS * keys.length), rowFinder(keys)];
  for (let at = 0; at < records.length; at += RECORD_WORDS) {
    if (z * records[at + 4] + y * records[at + 5] + x * records[at + 6] === 0) continue;
    for (let side = 0; side < 2; side++) {
      const to = GAP_WORDS * rowOf(records[at + side]);
      gaps[to] = ~0;
      gaps[to + 1] = ~least;
      gaps[to + 2] = Math.max(gaps[to + 2], ~rowOf(records[at + 1 - side]) >>> 0);
    }
  }
  return gaps;
}

/** `Infinity` for a label without a gap. */
export function squareOfGap(gaps: Uint32Array, row: number): number {
  const at = GAP_WORDS * row;
  return gaps[at + 2] === 0 ? Infinity : (~gaps[at] >>> 0) * 2 ** 32 + (~gaps[at + 1] >>> 0);
}

/** The first bounds: 0 for a label whose gap is known, so that it makes no search. */
export function boundsOf(gaps: Uint32Array, bound: number): Float32Array {
  const bounds = allocate("float32", gaps.length / GAP_WORDS);
  return bounds.map((_, row) => (squareOfGap(gaps, row) < Infinity ? 0 : bound));
}
