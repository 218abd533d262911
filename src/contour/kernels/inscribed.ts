// Finds the largest squared distance from a region's cells to the outside, without a distance
// transform.
//
// It keeps the largest square so far, and tests for each span whether a larger disc fits around any
// of its cells. Most spans are ruled out at once, because they are too short or too near the
// region's top or bottom.
import { setU32, u32At } from "../../cpu/kernels/access";
import { SPAN_BYTES } from "./layout";
import { lineAt, spanAt } from "./spans";
import { weightX, weightY } from "./uniforms";

/** The first span of a line that ends after `x`, or else the line's last. */
// @inline
function spanNear(lines: usize, line: i32, x: i32): usize {
  let first = lineAt(lines, line).first;
  for (let last = lineAt(lines, line + 1).first - SPAN_BYTES; first < last;) {
    const middle = first + ((last - first) / (2 * SPAN_BYTES)) * SPAN_BYTES;
    if (spanAt(middle).right > x) last = middle;
    else first = middle + SPAN_BYTES;
  }
  return first;
}

/** The steps from `x` to the nearest cell of a line that lies outside the region. */
// @inline
function gapAt(lines: usize, line: i32, x: i32): i32 {
  const span = spanAt(spanNear(lines, line, x));
  return max(min(x - span.left + 1, span.right - x), 0);
}

/** Whether the region has cells in all rows up to `rows` above and below a line. */
// @inline
function hasRowsAround(lines: usize, count: i32, line: i32, rows: i32): bool {
  if (rows > line || rows >= count - line) return false;
  return lineAt(lines, line + rows).y - lineAt(lines, line - rows).y == 2 * rows;
}

function squareAt(lines: usize, count: i32, line: i32, x: i32): f64 {
  let least: f64 = Infinity;
  for (let rows = 0, down: f64 = 0; down < least; down = weightY * f64(rows) * f64(rows)) {
    if (!hasRowsAround(lines, count, line, rows)) return down;
    const gap = f64(min(gapAt(lines, line - rows, x), gapAt(lines, line + rows, x)));
    const square = down + weightX * gap * gap;
    least = select(square, least, square < least);
    rows++;
  }
  return least;
}

/**
 * Writes the half-width of each row of a disc, from its middle row outward. The disc holds all
 * offsets whose squared length is at most `square`. Returns the last row.
 */
function shapeDisc(square: f64, reaches: usize): i32 {
  let reach = floor(sqrt(square / weightX)) + 1;
  let rows = 0;
  for (let down: f64 = 0; down <= square; down = weightY * f64(rows) * f64(rows)) {
    while (down + weightX * reach * reach > square) reach--;
    setU32(reaches, rows++, u32(i32(reach)));
  }
  return rows - 1;
}

/** The first of the columns that `fitDisc` found. */
let firstFit = 0;

/**
 * Finds the first range of a line's columns, between `low` and `limit`, at which the disc fits in
 * the region. Returns its last column, or -1.
 */
function fitDisc(lines: usize, line: i32, low: i32, limit: i32, reaches: usize, rows: i32): i32 {
  let high = limit;
  // The outer rows are tested first, alternating above and below, since they fail most often. A row
  // that moves the disc along is tested again at once, and then all others are.
  for (let turn = 2 * rows + 1, unasked = 2 * rows; unasked > 0 && low <= limit;) {
    const other = line + select(turn >> 1, -(turn >> 1), turn & 1);
    const reach = i32(u32At(reaches, turn >> 1));
    const span = spanAt(spanNear(lines, other, low + reach));
    if (span.right - reach <= low) return -1;
    low = max(low, span.left + reach);
    high = min(high, span.right - 1 - reach);
    if (low <= high) {
      turn = select(turn - 1, 2 * rows + 1, turn > 2);
      unasked--;
    } else {
      high = limit;
      unasked = 2 * rows;
    }
  }
  firstFit = low;
  return low <= limit ? high : -1;
}

/**
 * Makes a first guess from the middle of the longest spans, which is exact for a disc and close for
 * many shapes.
 */
function guessSquare(lines: usize, count: i32): f64 {
  let longest = 0;
  let top = 0;
  let bottom = 0;
  for (let line = 0; line < count; line++) {
    const span = spanAt(lineAt(lines, line).first);
    const length = span.right - span.left;
    top = select(line, top, length > longest);
    bottom = select(line, bottom, length >= longest);
    longest = max(longest, length);
  }
  const line = top + ((bottom - top) >> 1);
  const span = spanAt(lineAt(lines, line).first);
  return squareAt(lines, count, line, span.left + ((span.right - span.left) >> 1));
}

/** `reaches` must have space for one word for each line, plus one. */
export function highestSquare(lines: usize, count: i32, reaches: usize): f64 {
  let best = guessSquare(lines, count);
  let rows = shapeDisc(best, reaches);
  // From coarse to fine, so that the best rises in a few large steps and not at every line.
  for (let step = 1 << (31 - clz(count)); step > 0; step >>= 1) {
    for (let line = step - 1; u32(line) < u32(count); line += 2 * step) {
      const extent = lineAt(lines, line).right - lineAt(lines, line).left;
      if (i32(extent <= 2 * i32(u32At(reaches, 0))) | i32(min(line, count - 1 - line) < rows))
        continue;
      const end = lineAt(lines, line + 1).first;
      for (let at = lineAt(lines, line).first; at < end; at += SPAN_BYTES) {
        const span = spanAt(at);
        for (let low = span.left; hasRowsAround(lines, count, line, rows); low = firstFit) {
          const reach = i32(u32At(reaches, 0));
          low = max(low, span.left + reach);
          const high = fitDisc(lines, line, low, span.right - 1 - reach, reaches, rows);
          if (high < 0) break;
          best = squareAt(lines, count, line, firstFit + ((high - firstFit) >> 1));
          rows = shapeDisc(best, reaches);
        }
      }
    }
  }
  return best;
}
