// Finds for each surface cell the nearest of its label in another list. Four cells that follow each
// other lie close together, so they share one search, with a lane each.
import { u32At } from "../../cpu/kernels/access";
import { LEAF_CELLS, TASK_QUERIES } from "./layout";
import { leaves, nodes, points, queries, queryCount, segmentCount } from "./uniforms";
import { onlyTails, segments, weightX, weightY, weightZ } from "./uniforms";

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

/** A lane that is at or below `enough` becomes 0, which ends its search. */
// @inline
function stillOpen(best: v128, enough: f32): v128 {
  return v128.and(best, f32x4.gt(best, f32x4.splat(enough)));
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
  enough: f32,
): v128 {
  let best = searchLeaf(z, y, x, leaf, first, end, f32x4.splat(Infinity));
  if (lastLeaf > leaf + 1) best = searchLeaf(z, y, x, lastLeaf, first, end, best);
  let open = stillOpen(best, enough);
  for (let isBack: u32 = 0; isBack < 2 && v128.any_true(open); isBack++) {
    let edge = leaf + 1 - isBack;
    let level = ctz(leaves + edge);
    while (isBack ? edge * LEAF_CELLS > first : edge * LEAF_CELLS < end) {
      const node = nodes + 32 * ((leaves + edge - isBack) >> level);
      const squares = squaresOf(
        stepsToNode(node, z),
        stepsToNode(node + 4, y),
        stepsToNode(node + 8, x),
      );
      if (v128.any_true(f32x4.lt(squares, open))) {
        if (level > 0) {
          level--;
          continue;
        }
        best = searchLeaf(z, y, x, edge - isBack, first, end, best);
        open = stillOpen(best, enough);
        if (!v128.any_true(open)) break;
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

/** Puts a square in place of the least of a heap, if it is greater. */
function keepIfGreater(heap: usize, count: u32, square: f32): void {
  if (square <= load<f32>(heap)) return;
  let place: u32 = 0;
  for (let child: u32 = 1; child < count; place = child, child = 2 * child + 1) {
    child += u32(child + 1 < count && load<f32>(heap + 4 * child, 4) < load<f32>(heap + 4 * child));
    if (square <= load<f32>(heap + 4 * child)) break;
    store<f32>(heap + 4 * place, load<f32>(heap + 4 * child));
  }
  store<f32>(heap + 4 * place, square);
}

/**
 * Leaves a float32 square for each query of the task in its slot, and may write three more. For
 * `onlyTails`, a heap in the scratch holds a label's greatest squares so far, as many as decide its
 * 95th percentile. A search ends as soon as its square cannot be among those.
 */
export function findNearest(task: u32, slot: usize, heap: usize): void {
  const first = task * TASK_QUERIES;
  const taskEnd = min(first + TASK_QUERIES, queryCount);
  let row: u32 = 0;
  let place: u32 = 0;
  let tail: u32 = 0;
  for (let query = first; query < taskEnd;) {
    while (row + 1 < segmentCount && u32At(segments, 4 * row + 4) <= query) row++;
    const labelEnd = row + 1 < segmentCount ? u32At(segments, 4 * row + 4) : queryCount;
    const last = min(query + 4, min(labelEnd, taskEnd)) - 1;
    const start = u32At(segments, 4 * row + 1);
    const end = u32At(segments, 4 * row + 2);
    const labelStart = u32At(segments, 4 * row);
    if (query == max(labelStart, first)) {
      tail = (labelEnd - labelStart) / 20 + 2;
      if (!onlyTails || tail > TASK_QUERIES) tail = 0;
      memory.fill(heap, 0, 4 * tail + 4);
    }
    let squares = f32x4.splat(Infinity);
    if (start < end) {
      if (place < start || place >= end) place = start;
      const leaf = placeOf(u32At(queries, 4 * query + 3), place, end) / LEAF_CELLS;
      place = placeOf(u32At(queries, 4 * last + 3), max(leaf * LEAF_CELLS, start), end);
      const z = wordOfFour(query, last, 0);
      const y = wordOfFour(query, last, 1);
      const x = wordOfFour(query, last, 2);
      squares = nearestSquares(z, y, x, leaf, place / LEAF_CELLS, start, end, load<f32>(heap));
    }
    v128.store(slot + 4 * (query - first), squares);
    for (; tail > 0 && query <= last; query++)
      keepIfGreater(heap, tail, load<f32>(slot + 4 * (query - first)));
    query = last + 1;
  }
}
