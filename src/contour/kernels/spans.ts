// Groups the runs by region, so that a region can be measured without reading the grid.
import { setU32, u32At } from "../../cpu/kernels/access";
import { bitsAt, cells } from "../../cpu/kernels/pack";
import { CHUNK, chunkMask, runsBefore, stripeEnd } from "../../label/kernels/runs";
import { foreground, runs, starts, stripeRows, width } from "../../label/kernels/uniforms";
import { LINE_BYTES, SPAN_BYTES } from "./layout";
import { regionCount, spanEnds, spans } from "./uniforms";

/** A run's row, its first column, and the column after its last. */
@unmanaged
export class Span {
  y: i32;
  left: i32;
  right: i32;
}

/** A row in which a region has cells. Its spans end where those of the next line start. */
@unmanaged
export class Line {
  y: i32;
  left: i32;
  right: i32;
  first: usize;
}

// @inline
export function spanAt(address: usize): Span {
  return changetype<Span>(address);
}

// @inline
export function lineAt(lines: usize, index: i32): Line {
  return changetype<Line>(lines + index * LINE_BYTES);
}

/** Finds where each label's spans start. Returns the most that one region has. */
export function countSpans(): u32 {
  const counts = spanEnds;
  memory.fill(counts, 0, 4 * (regionCount + 1));
  for (let at = runs, end = runs + 4 * runsBefore(cells); at < end; at += 4) {
    setU32(counts, load<u32>(at), u32At(counts, load<u32>(at)) + 1);
  }
  let most: u32 = 0;
  for (let label: u32 = 0, before: u32 = 0; label <= regionCount; label++) {
    const count = u32At(counts, label);
    setU32(counts, label, before);
    before += count;
    if (label > 0) most = max(most, count);
  }
  return most;
}

/** The cell after the run that starts at `cell`, in a row that ends at `rowEnd`. */
// @inline
function endOfRun(cell: u32, rowEnd: u32): u32 {
  let length: u32;
  cell++;
  do {
    length = min(u32(ctz(bitsAt(starts, cell) | ~bitsAt(foreground, cell))), CHUNK);
    cell += length;
  } while (length == CHUNK && cell < rowEnd);
  return min(cell, rowEnd);
}

/** Tasks must run one at a time. */
export function groupSpans(stripe: u32): void {
  const places = spanEnds;
  let run = runs + 4 * runsBefore(stripe * stripeRows * width);
  for (let y = stripe * stripeRows; y < stripeEnd(stripe); y++) {
    const first = y * width;
    for (let x: u32 = 0; x < width; x += CHUNK) {
      let heads = bitsAt(starts, first + x) & chunkMask(x);
      for (; heads; heads &= heads - 1, run += 4) {
        const place = u32At(places, load<u32>(run));
        setU32(places, load<u32>(run), place + 1);
        const span = spanAt(spans + place * SPAN_BYTES);
        span.y = y;
        const left = x + u32(ctz(heads));
        span.left = left;
        span.right = endOfRun(first + left, first + width) - first;
      }
    }
  }
}

/** Lists the lines of the spans from `at` up to `end`, and one more that ends them. Returns their count. */
export function listLines(at: usize, end: usize, lines: usize): i32 {
  let last = -1;
  for (let y = -1; at < end; at += SPAN_BYTES) {
    const span = spanAt(at);
    if (span.y != y) {
      const line = lineAt(lines, ++last);
      line.y = y = span.y;
      line.left = span.left;
      line.first = at;
    }
    lineAt(lines, last).right = span.right;
  }
  lineAt(lines, last + 1).first = end;
  return last + 1;
}
