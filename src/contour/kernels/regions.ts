// Measures each region from its spans.
import { u32At } from "../../cpu/kernels/access";
import { width } from "../../label/kernels/uniforms";
import { wrapHull } from "./hull";
import { highestSquare } from "./inscribed";
import { LINE_BYTES, SPAN_BYTES, TASK_SPANS } from "./layout";
import { lineAt, listLines, spanAt } from "./spans";
import { crossingDiagonal, crossingX, crossingY, eulerNumbers, hulls } from "./uniforms";
import { inscribedSquares, lastRow, mostLines, openPerimeters, perimeters } from "./uniforms";
import { regionCount, spanEnds, spans } from "./uniforms";

/**
 * In each direction a cell has two boundary crossings, minus one for each neighbour in its own
 * region. The Euler number is that of the graph whose vertices are spans and whose edges join
 * touching spans.
 */
function countCrossings(region: u32, lines: usize, count: i32): void {
  let straight: i64 = 0;
  let diagonal: i64 = 0;
  let joints: i64 = 0;
  for (let line = 1; line < count; line++) {
    if (lineAt(lines, line).y != lineAt(lines, line - 1).y + 1) continue;
    const between = lineAt(lines, line).first;
    const end = lineAt(lines, line + 1).first;
    for (let up = lineAt(lines, line - 1).first, down = between; up < between && down < end;) {
      const above = spanAt(up);
      const below = spanAt(down);
      const shared = min(above.right, below.right) - max(above.left, below.left);
      straight += max(shared, 0);
      diagonal += max(min(above.right + 1, below.right) - max(above.left + 1, below.left), 0);
      diagonal += max(min(above.right - 1, below.right) - max(above.left - 1, below.left), 0);
      joints += i64(shared >= 0);
      const endsFirst = above.right < below.right;
      up += select(SPAN_BYTES, 0, endsFirst);
      down += select(0, SPAN_BYTES, endsFirst);
    }
  }
  let size: i64 = 0;
  let spanCount: i64 = 0;
  let cut: i64 = 0;
  for (let at = lineAt(lines, 0).first; at < lineAt(lines, count).first; at += SPAN_BYTES) {
    const span = spanAt(at);
    const length = i64(span.right - span.left);
    const outerEnds = i64(span.left == 0) + i64(span.right == i32(width));
    const outerRows = i64(span.y == 0) + i64(span.y == lastRow);
    cut += outerEnds * (crossingX + (2 - outerRows) * crossingDiagonal);
    cut += outerRows * length * (crossingY + 2 * i64(crossingDiagonal));
    size += length;
    spanCount++;
  }
  const halfPerimeter =
    crossingX * spanCount +
    crossingY * (size - straight) +
    crossingDiagonal * (2 * size - diagonal);
  store<f64>(perimeters + 8 * region, 2 * f64(halfPerimeter));
  store<f64>(openPerimeters + 8 * region, 2 * f64(halfPerimeter) - f64(cut));
  store<f64>(eulerNumbers + 8 * region, f64(spanCount - joints));
}

/** The first region, counted from 0, whose spans start at `span` or later. */
function regionFrom(span: u32): u32 {
  let low: u32 = 0;
  for (let high = regionCount; low < high;) {
    const middle = (low + high) >> 1;
    if (u32At(spanEnds, middle) < span) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function measureRegions(task: u32, _slot: usize, lines: usize): void {
  const spare = lines + (mostLines + 1) * LINE_BYTES;
  const end = regionFrom((task + 1) * TASK_SPANS);
  for (let region = regionFrom(task * TASK_SPANS); region < end; region++) {
    const first = spans + u32At(spanEnds, region) * SPAN_BYTES;
    const count = listLines(first, spans + u32At(spanEnds, region + 1) * SPAN_BYTES, lines);
    countCrossings(region, lines, count);
    wrapHull(lines, count, spare, hulls + 12 * region);
    store<f64>(inscribedSquares + 8 * region, highestSquare(lines, count, spare));
  }
}
