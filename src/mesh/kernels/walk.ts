// A walk of the tree, two levels at a time. The triangles count as the nodes from `4 * leaves` on.
// An entry of the stack has a node in its low word, and a bound on its distance in the high one.
import { NODE_BYTES } from "../../boxes/kernels/layout";
import { leaves, nodes } from "../../boxes/kernels/uniforms";
import { triangleBoxes } from "./uniforms";

export const NONE = u32.MAX_VALUE;

/** The transposed boxes of a node's four grandchildren. */
// @inline
export function boxesBelow(node: u32): usize {
  const isLeaf = node >= leaves;
  return (
    select(triangleBoxes, nodes, isLeaf) + 4 * NODE_BYTES * select(node - leaves, node, isLeaf)
  );
}

/** Returns the top of the stack. A tree with an odd number of levels is entered below its root. */
// @inline
export function pushRoots(scratch: usize): usize {
  const isOdd = ctz(leaves) & 1;
  store<u64>(scratch, 1 + isOdd);
  store<u64>(scratch, 3, 8);
  return scratch + 8 + 8 * isOdd;
}

// Neither way of pushing branches, since the number of children that are wanted cannot be predicted.
// Both may write four entries past the top.

/** Pushes the grandchildren whose lanes are set, in any order. */
// @inline
export function pushAll(top: usize, node: u32, wanted: v128): usize {
  const bits = i32x4.bitmask(wanted);
  store<u32>(top, 4 * node);
  top += (bits & 1) << 3;
  store<u32>(top, 4 * node + 1);
  top += (bits & 2) << 2;
  store<u32>(top, 4 * node + 2);
  top += (bits & 4) << 1;
  store<u32>(top, 4 * node + 3);
  return top + (bits & 8);
}

/** The greater of each two lanes comes first. */
// @inline
function sortedPairs(keys: v128): v128 {
  const swapped = i32x4.shuffle(keys, keys, 1, 0, 3, 2);
  return i32x4.shuffle(i32x4.max_s(keys, swapped), i32x4.min_s(keys, swapped), 0, 5, 2, 7);
}

/** Pushes them with their bounds, which are not negative, and the nearest last. */
// @inline
export function pushInOrder(top: usize, node: u32, bounds: v128, wanted: v128): usize {
  // A bound's lowest two bits give way to its lane. Those that are not wanted become -1, and sort last.
  const lanes = i32x4.splat(3);
  const tagged = v128.or(v128.andnot(bounds, lanes), i32x4(0, 1, 2, 3));
  const keys = v128.or(tagged, v128.not(wanted));
  // A bitonic network, whose shuffles are one instruction each.
  const pairs = sortedPairs(keys);
  const reversed = i32x4.shuffle(pairs, pairs, 3, 2, 1, 0);
  const sorted = sortedPairs(
    i32x4.shuffle(i32x4.max_s(pairs, reversed), i32x4.min_s(pairs, reversed), 0, 1, 6, 7),
  );
  const children = v128.or(v128.and(sorted, lanes), i32x4.splat(4 * node));
  const rounded = v128.andnot(sorted, lanes);
  v128.store(top, i32x4.shuffle(children, rounded, 0, 4, 1, 5));
  v128.store(top, i32x4.shuffle(children, rounded, 2, 6, 3, 7), 16);
  return top + 8 * popcnt(i32x4.bitmask(wanted));
}

// @inline
function squaredGap(boxes: usize, coordinate: v128): v128 {
  const nearest = f32x4.pmax(f32x4.pmin(coordinate, v128.load(boxes, 48)), v128.load(boxes));
  const gap = f32x4.sub(nearest, coordinate);
  return f32x4.mul(gap, gap);
}

/** The squared distances from a point to four boxes. */
// @inline
export function squaresTo(boxes: usize, point: v128): v128 {
  const x = squaredGap(boxes, f32x4.shuffle(point, point, 0, 0, 0, 0));
  const y = squaredGap(boxes + 16, f32x4.shuffle(point, point, 1, 1, 1, 1));
  return f32x4.add(
    f32x4.add(x, y),
    squaredGap(boxes + 32, f32x4.shuffle(point, point, 2, 2, 2, 2)),
  );
}
