// Finds the convex hull of a region's corners, with a monotone chain down each side. The right side
// is mirrored, so that both chains follow the lowest x.
import { setU32 } from "../../cpu/kernels/access";
import { lineAt } from "./spans";
import { squaredStepX, squaredStepY } from "./uniforms";

const CORNER_BYTES: usize = 8;

// @inline
function yOf(corner: usize): i64 {
  return i64(load<i32>(corner));
}

// @inline
function xOf(corner: usize): i64 {
  return i64(load<i32>(corner, 4));
}

// @inline
function sideOf(lines: usize, line: i32, isRight: bool): i32 {
  return select(-lineAt(lines, line).right, lineAt(lines, line).left, isRight);
}

// @inline
function bulges(before: u64, corner: u64, after: u64): bool {
  const lean = ((i64(corner) >> 32) - (i64(before) >> 32)) * i64(u32(after - corner));
  return lean < ((i64(after) >> 32) - (i64(corner) >> 32)) * i64(u32(corner - before));
}

/** Drops the corners that do not bulge beyond their two neighbours, without a branch. Returns the new end. */
function thinOut(chain: usize, end: usize): usize {
  let before = load<u64>(chain);
  let corner = load<u64>(chain, CORNER_BYTES);
  let to = chain + CORNER_BYTES;
  for (let at = to + CORNER_BYTES; at < end; at += CORNER_BYTES) {
    const after = load<u64>(at);
    store<u64>(to, corner);
    to += usize(bulges(before, corner, after)) * CORNER_BYTES;
    before = corner;
    corner = after;
  }
  store<u64>(to, corner);
  return to + CORNER_BYTES;
}

/** Writes a side's corners from `chain` on. Returns their end. */
function wrapSide(lines: usize, count: i32, isRight: bool, chain: usize): usize {
  // A corner can lie on the hull only if its line reaches beyond the line that it faces.
  let candidates = chain;
  for (let line = 0, before = i32.MAX_VALUE, x = sideOf(lines, 0, isRight); line < count; line++) {
    const after = select(sideOf(lines, line + 1, isRight), i32.MAX_VALUE, line + 1 < count);
    const top = (u64(u32(x)) << 32) | u64(lineAt(lines, line).y);
    store<u64>(candidates, top);
    candidates += usize(x < before) * CORNER_BYTES;
    store<u64>(candidates, top + 1);
    candidates += usize(x < after) * CORNER_BYTES;
    before = x;
    x = after;
  }
  // Most of the remaining corners lie on the hull, so the next loop's branches are predicted well.
  candidates = thinOut(chain, thinOut(chain, candidates));
  let last = chain + CORNER_BYTES;
  for (let next = last + CORNER_BYTES; next < candidates; next += CORNER_BYTES) {
    for (; last > chain; last -= CORNER_BYTES) {
      if (bulges(load<u64>(last - CORNER_BYTES), load<u64>(last), load<u64>(next))) break;
    }
    last += CORNER_BYTES;
    store<u64>(last, load<u64>(next));
  }
  return last + CORNER_BYTES;
}

/** Twice the area between a side and x = 0, positive where the side lies left of that. */
function areaOf(chain: usize, end: usize): i64 {
  let area: i64 = 0;
  for (let at = chain + CORNER_BYTES; at < end; at += CORNER_BYTES) {
    area -= (xOf(at) + xOf(at - CORNER_BYTES)) * (yOf(at) - yOf(at - CORNER_BYTES));
  }
  return area;
}

/**
 * The farthest two corners lie on parallel tangents. These turn through half a circle as they go down
 * the left side and up the right, always along the edge of the lower slope.
 */
function findFarthest(left: usize, right: usize, end: usize, hull: usize): void {
  const lastLeft = right - CORNER_BYTES;
  let longest: f64 = 0;
  for (let one = left, other = end - CORNER_BYTES; one <= lastLeft;) {
    const down = abs(yOf(one) - yOf(other));
    const across = abs(xOf(one) + xOf(other));
    const square = squaredStepY * f64(down * down) + squaredStepX * f64(across * across);
    if (square > longest) {
      longest = square;
      setU32(hull, 1, u32(down));
      setU32(hull, 2, u32(across));
    }
    const below = one + CORNER_BYTES;
    const above = other - CORNER_BYTES;
    const isLower =
      (xOf(below) - xOf(one)) * (yOf(other) - yOf(above)) <
      (xOf(above) - xOf(other)) * (yOf(below) - yOf(one));
    const movesLeft = usize(other == right) | (usize(one < lastLeft) & usize(isLower));
    one += movesLeft * CORNER_BYTES;
    other -= (1 - movesLeft) * CORNER_BYTES;
  }
}

export function wrapHull(lines: usize, count: i32, left: usize, hull: usize): void {
  const right = wrapSide(lines, count, false, left);
  const end = wrapSide(lines, count, true, right);
  setU32(hull, 0, u32(areaOf(left, right) + areaOf(right, end)));
  findFarthest(left, right, end, hull);
}
