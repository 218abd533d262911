// The search of `measure/gaps.ts`. The points of one label that follow each other in a leaf share a search.
import { u32At } from "../../cpu/kernels/access";
import { LEAF_CELLS, TASK_QUERIES } from "./layout";
import { bounds, leaves, nodes, pointCount, points, weightX, weightY, weightZ } from "./uniforms";

/** More than the relative error of a square in float32. */
const SLACK: f32 = 1.00001;

/** The squared distance between two boxes. */
// @inline
function squareBetween(low: v128, high: v128, otherLow: v128, otherHigh: v128, weights: v128): f32 {
  const apart = i32x4.max_s(i32x4.sub(otherLow, high), i32x4.sub(low, otherHigh));
  const steps = f32x4.convert_i32x4_s(i32x4.max_s(apart, i32x4.splat(0)));
  const terms = f32x4.mul(f32x4.mul(steps, weights), steps);
  return f32x4.extract_lane(terms, 0) + f32x4.extract_lane(terms, 1) + f32x4.extract_lane(terms, 2);
}

// @inline
function termOf(one: usize, other: usize, weight: f64): u64 {
  const steps = i64(load<i32>(one) - load<i32>(other));
  return u64(steps * steps) * u64(weight);
}

/** Writes the row of the points from `first` up to `end`, the other row and the square. Tells if it found any. */
function searchFrom(first: u32, end: u32, record: usize): bool {
  const weights = f32x4(f32(weightZ), f32(weightY), f32(weightX), 0);
  const row = u32At(points, 4 * first + 3);
  let bound = load<f32>(bounds + 4 * row);
  if (bound == 0) return false;
  let low = v128.load(points + 16 * first);
  let high = low;
  for (let query = first + 1; query < end; query++) {
    low = i32x4.min_s(low, v128.load(points + 16 * query));
    high = i32x4.max_s(high, v128.load(points + 16 * query));
  }
  let best = u64.MAX_VALUE;
  let nearest = u32.MAX_VALUE;
  for (let isBack: u32 = 0; isBack < 2; isBack++) {
    let edge = first / LEAF_CELLS;
    let level = ctz(leaves + edge);
    while (isBack ? edge > 0 : edge * LEAF_CELLS < pointCount) {
      const node = nodes + 32 * ((leaves + edge - isBack) >> level);
      const hasOthers = load<u32>(node, 12) != row || load<u32>(node, 28) != row;
      if (
        hasOthers &&
        squareBetween(low, high, v128.load(node), v128.load(node, 16), weights) <= bound
      ) {
        if (level > 0) {
          level--;
          continue;
        }
        const last = points + 16 * min((edge - isBack + 1) * LEAF_CELLS, pointCount);
        for (let at = points + 16 * (edge - isBack) * LEAF_CELLS; at < last; at += 16) {
          const other = load<u32>(at, 12);
          if (
            other == row ||
            squareBetween(low, high, v128.load(at), v128.load(at), weights) > bound
          )
            continue;
          for (let query = points + 16 * first; query < points + 16 * end; query += 16) {
            const square =
              termOf(at, query, weightZ) +
              termOf(at + 4, query + 4, weightY) +
              termOf(at + 8, query + 8, weightX);
            if (square > best || (square == best && other >= nearest)) continue;
            best = square;
            nearest = other;
            bound = min(bound, f32(square) * SLACK);
          }
        }
      }
      edge += isBack ? -(1 << level) : 1 << level;
      level = ctz(leaves + edge);
    }
  }
  if (f32(best) > bound || nearest == u32.MAX_VALUE) return false;
  // Another thread may store a bound meanwhile. Whichever stays is a true one.
  store<f32>(bounds + 4 * row, bound);
  v128.store(record, i32x4(row, ~u32(best >> 32), ~u32(best), ~nearest));
  return true;
}

/** Leaves in the slot a count, and from its 16th byte on that many rows, each with a gap. */
export function findGaps(task: u32, slot: usize): void {
  const taskEnd = min((task + 1) * TASK_QUERIES, pointCount);
  let count: u32 = 0;
  for (let first = task * TASK_QUERIES, end = first; first < taskEnd; first = end) {
    const row = u32At(points, 4 * first + 3);
    do end++;
    while (end % LEAF_CELLS != 0 && end < taskEnd && u32At(points, 4 * end + 3) == row);
    count += u32(searchFrom(first, end, slot + 16 * (count + 1)));
  }
  store<u32>(slot, count);
}
