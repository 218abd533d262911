// The k nearest points of one query: a walk, nearest child first, with a heap of the best so far.
import { comesBefore, foundAt, move, sort } from "./found";
import { areaOf, FOUND, Group, INNER_STACK, SORT_ROOM } from "./group";
import { LEAF, Node, nodeAt, Point, pointAt, squaredBetween, squaredToPoint } from "./records";
import { slack } from "./uniforms";

// @inline
function put(heap: usize, place: u32, squared: f64, index: u32, position: u32): void {
  const found = foundAt(heap, place);
  found.squared = squared;
  found.index = index;
  found.position = position;
}

// @inline
function push(heap: usize, place: u32, squared: f64, index: u32, position: u32): void {
  for (
    ;
    place > 0 && !comesBefore(squared, index, foundAt(heap, (place - 1) >> 1));
    place = (place - 1) >> 1
  ) {
    move(heap, place, (place - 1) >> 1);
  }
  put(heap, place, squared, index, position);
}

// @inline
function replaceWorst(heap: usize, count: u32, squared: f64, index: u32, position: u32): void {
  let place: u32 = 0;
  for (let child: u32 = 1; child < count; place = child, child = 2 * child + 1) {
    const first = foundAt(heap, child);
    if (child + 1 < count)
      child += u32(comesBefore(first.squared, first.index, foundAt(heap, child + 1)));
    if (!comesBefore(squared, index, foundAt(heap, child))) break;
    move(heap, place, child);
  }
  put(heap, place, squared, index, position);
}

/** Leaves up to `wanted` points within `radius`, in order, in `FOUND`. Returns their number. */
export function findNearest(group: Group, query: Point, wanted: u32, radius: f64): u32 {
  const heap = areaOf(group, FOUND);
  const bottom = areaOf(group, INNER_STACK);
  let worst = radius * radius;
  let worthVisiting = worst;
  let count: u32 = 0;
  store<f64>(bottom, 0);
  store<Node>(bottom, nodeAt(0), 8);
  for (let top = bottom + 16; top > bottom;) {
    top -= 16;
    let squaredToNode = load<f64>(top);
    let node = load<Node>(top, 8);
    while (squaredToNode <= worthVisiting && node.child) {
      const left = squaredToPoint(nodeAt(node.child), query);
      const right = squaredToPoint(nodeAt(node.child + 1), query);
      const pair = f64x2(left, right);
      const swapped = f64x2(right, left);
      v128.store64_lane(top, f64x2.pmax(pair, swapped), 0);
      store<Node>(top, nodeAt(node.child + u32(left <= right)), 8);
      top += 16;
      squaredToNode = f64x2.extract_lane(f64x2.pmin(pair, swapped), 0);
      node = nodeAt(node.child + u32(left > right));
    }
    if (squaredToNode > worthVisiting) continue;
    // A longer leaf has all its points in one place, in order of index.
    const end = min(node.end, node.start + max(LEAF, wanted));
    for (let position = node.start; position < end; position++) {
      const point = pointAt(position);
      const squared = squaredBetween(point, query);
      if (squared > worst) continue;
      if (count < wanted) {
        push(heap, count++, squared, point.index, position);
        if (count < wanted) continue;
      } else if (comesBefore(squared, point.index, foundAt(heap, 0))) {
        replaceWorst(heap, count, squared, point.index, position);
      }
      worst = foundAt(heap, 0).squared;
      worthVisiting = worst / slack;
    }
  }
  if (count > 1) sort(heap, count, areaOf(group, SORT_ROOM));
  return count;
}

/**
 * Given one point more than wanted, drops the query itself, or the last point if the query is
 * absent. Returns the number left.
 */
export function dropSelf(group: Group, query: Point, count: u32, wanted: u32): u32 {
  const list = areaOf(group, FOUND);
  let kept: u32 = 0;
  for (let place: u32 = 0; place < count; place++) {
    move(list, kept, place);
    kept += u32(foundAt(list, place).index != query.index);
  }
  return min(kept, wanted);
}
