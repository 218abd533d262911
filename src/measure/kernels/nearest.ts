// Finds for each surface cell the nearest of its label in another list. Four cells that follow each
// other lie close together, so they share one search, with a lane each.
import { u32At } from "../../cpu/kernels/access";
import { LEAF_CELLS, TASK_QUERIES } from "./layout";
import { leaves, nodes, points, queries, queryCount, segmentCount } from "./uniforms";
import { segments, weightX, weightY, weightZ } from "./uniforms";

// @inline
function termsOf(apart: v128, weight: f64): v128 {
  const steps = f32x4.convert_i32x4_s(apart);
  return f32x4.mul(f32x4.mul(steps, f32x4.splat(f32(weight))), steps);
}

// @inline
function squaresOf(z: v128, y: v128, x: v128): v128 {
  return f32x4.add(f32x4.add(termsOf(z, weightZ), termsOf(y, weightY)), termsOf(x, weightX));
}

// @inline
function stepsTo(coordinate: usize, own: v128): v128 {
  return i32x4.sub(v128.load32_splat(coordinate), own);
}

/** `low` is a node's low coordinate on one axis. */
// @inline
function stepsToNode(low: usize, own: v128): v128 {
  const nearest = i32x4.max_s(i32x4.min_s(own, v128.load32_splat(low, 16)), v128.load32_splat(low));
  return i32x4.sub(nearest, own);
}

/** Lowers `best` by the points of a leaf that lie from `first` up to `end`. */
// @inline
function searchLeaf(z: v128, y: v128, x: v128, leaf: u32, first: u32, end: u32, best: v128): v128 {
  const last = points + 16 * min((leaf + 1) * LEAF_CELLS, end);
  for (let at = points + 16 * max(leaf * LEAF_CELLS, first); at < last; at += 16) {
    best = f32x4.pmin(best, squaresOf(stepsTo(at, z), stepsTo(at + 4, y), stepsTo(at + 8, x)));
  }
  return best;
}

/** The last point whose code is not above `code`, or else `first`. Queries come in order, so it is near `first`. */
// @inline
function placeOf(code: u32, first: u32, end: u32): u32 {
  let step: u32 = 1;
  while (first + step < end && u32At(points, 4 * (first + step) + 3) <= code) step <<= 1;
  let place = first + (step >> 1);
  for (step >>= 2; step > 0; step >>= 1) {
    const next = min(place + step, end - 1);
    place = select(next, place, u32At(points, 4 * next + 3) <= code);
  }
  return place;
}

/** Works outward from the first query's leaf. That of the last gives a bound for queries that lie apart. */
function nearestSquares(
  z: v128,
  y: v128,
  x: v128,
  leaf: u32,
  lastLeaf: u32,
  first: u32,
  end: u32,
): v128 {
  let best = searchLeaf(z, y, x, leaf, first, end, f32x4.splat(Infinity));
  if (lastLeaf > leaf + 1) best = searchLeaf(z, y, x, lastLeaf, first, end, best);
  for (let isBack: u32 = 0; isBack < 2 && v128.any_true(best); isBack++) {
    let edge = leaf + 1 - isBack;
    let level = ctz(leaves + edge);
    while (isBack ? edge * LEAF_CELLS > first : edge * LEAF_CELLS < end) {
      const node = nodes + 32 * ((leaves + edge - isBack) >> level);
      const squares = squaresOf(
        stepsToNode(node, z),
        stepsToNode(node + 4, y),
        stepsToNode(node + 8, x),
      );
      if (v128.any_true(f32x4.lt(squares, best))) {
        if (level > 0) {
          level--;
          continue;
        }
        best = searchLeaf(z, y, x, edge - isBack, first, end, best);
      }
      edge += isBack ? -(1 << level) : 1 << level;
      level = ctz(leaves + edge);
    }
  }
  return best;
}

/** Loads one word of four queries. Any query beyond `last` is replaced by `last`. */
// @inline
function wordOfFour(query: u32, last: u32, word: u32): v128 {
  return i32x4(
    u32At(queries, 4 * query + word),
    u32At(queries, 4 * min(query + 1, last) + word),
    u32At(queries, 4 * min(query + 2, last) + word),
    u32At(queries, 4 * last + word),
  );
}

/** Leaves a float32 square for each query of the task in its slot, and may write three more. */
export function findNearest(task: u32, slot: usize): void {
  const first = task * TASK_QUERIES;
  const taskEnd = min(first + TASK_QUERIES, queryCount);
  let row: u32 = 0;
  let place: u32 = 0;
  for (let query = first; query < taskEnd;) {
    while (row + 1 < segmentCount && u32At(segments, 4 * row + 4) <= query) row++;
    const labelEnd = row + 1 < segmentCount ? u32At(segments, 4 * row + 4) : queryCount;
    const last = min(query + 4, min(labelEnd, taskEnd)) - 1;
    const start = u32At(segments, 4 * row + 1);
    const end = u32At(segments, 4 * row + 2);
    let squares = f32x4.splat(Infinity);
    if (start < end) {
      if (place < start || place >= end) place = start;
      const leaf = placeOf(u32At(queries, 4 * query + 3), place, end) / LEAF_CELLS;
      place = placeOf(u32At(queries, 4 * last + 3), max(leaf * LEAF_CELLS, start), end);
      const z = wordOfFour(query, last, 0);
      const y = wordOfFour(query, last, 1);
      const x = wordOfFour(query, last, 2);
      squares = nearestSquares(z, y, x, leaf, place / LEAF_CELLS, start, end);
    }
    v128.store(slot + 4 * (query - first), squares);
    query = last + 1;
  }
}
