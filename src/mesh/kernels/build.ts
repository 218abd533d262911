// Triangles as the items of a tree of boxes. They are sorted along a Hilbert curve, whose runs are more
// compact than a Morton curve's.
import { NODE_BYTES, TASK_LEAVES } from "../../boxes/kernels/layout";
import { endOfLeaves, setBox } from "../../boxes/kernels/nodes";
import { leaves, nodes } from "../../boxes/kernels/uniforms";
import { setU32, u32At } from "../../cpu/kernels/access";
import { hashOf, inCube, mixed, STEP, stepOf } from "./lattice";
import { LEAF_TRIANGLES, QUERY_KEY_BITS, TASK_ITEMS } from "./layout";
import { areFinite, coordinateOf, endOfItems } from "./points";
import {
  corners,
  indices,
  lattice,
  originX,
  originY,
  originZ,
  pairs,
  pointCount,
} from "./uniforms";
import { triangleBoxes, triangleCount, vertexCount, vertices } from "./uniforms";

/** The fourth lane of a vertex that is not finite is set. */
export function placeVertices(task: u32): void {
  for (let vertex = task * TASK_ITEMS; vertex < endOfItems(task, vertexCount); vertex++) {
    const x = coordinateOf(vertex, 0);
    const y = coordinateOf(vertex, 1);
    const z = coordinateOf(vertex, 2);
    v128.store(vertices + 24 * vertex, f64x2(x, y));
    store<f64>(vertices + 24 * vertex, z, 16);
    const isFaulty = f32(!areFinite(x, y, z));
    const steps = f32x4(
      f32(stepOf(x, originX)),
      f32(stepOf(y, originY)),
      f32(stepOf(z, originZ)),
      isFaulty,
    );
    v128.store(lattice + 16 * vertex, f32x4.mul(steps, f32x4.splat(STEP)));
  }
}

/** Ten bits for each axis. */
// @inline
function packedCell(point: v128): u32 {
  const within = f32x4.pmin(f32x4.pmax(f32x4.splat(0), point), f32x4.splat(1 - STEP));
  const cell = i32x4.trunc_sat_f32x4_s(f32x4.mul(within, f32x4.splat(1024)));
  return (
    i32x4.extract_lane(cell, 0) |
    (i32x4.extract_lane(cell, 1) << 10) |
    (i32x4.extract_lane(cell, 2) << 20)
  );
}

// @inline
function spreadBy(bits: v128, shift: i32, mask: i32): v128 {
  return v128.and(v128.or(bits, i32x4.shl(bits, shift)), i32x4.splat(mask));
}

/** Puts two zeros before each of ten bits. */
// @inline
function spread(bits: v128): v128 {
  const nibbles = spreadBy(spreadBy(bits, 16, 0x30000ff), 8, 0x300f00f);
  return spreadBy(spreadBy(nibbles, 4, 0x30c30c3), 2, 0x9249249);
}

// @inline
function hasBit(coordinate: v128, bit: v128): v128 {
  return i32x4.eq(v128.and(coordinate, bit), bit);
}

/** The places of four packed cells along the Hilbert curve, by Skilling's method. */
// @inline
function hilbertKeys(cells: v128): v128 {
  let x = v128.and(cells, i32x4.splat(1023));
  let y = v128.and(i32x4.shr_u(cells, 10), i32x4.splat(1023));
  let z = i32x4.shr_u(cells, 20);
  for (let level = 9; level > 0; level--) {
    const bit = i32x4.splat(1 << level);
    const below = i32x4.splat((1 << level) - 1);
    x = v128.xor(x, v128.and(hasBit(x, bit), below));
    const withY = v128.andnot(v128.and(v128.xor(x, y), below), hasBit(y, bit));
    x = v128.xor(x, v128.or(withY, v128.and(hasBit(y, bit), below)));
    y = v128.xor(y, withY);
    const withZ = v128.andnot(v128.and(v128.xor(x, z), below), hasBit(z, bit));
    x = v128.xor(x, v128.or(withZ, v128.and(hasBit(z, bit), below)));
    z = v128.xor(z, withZ);
  }
  let key = v128.or(v128.or(i32x4.shl(spread(x), 2), i32x4.shl(spread(y), 1)), spread(z));
  // The interleaved bits are the key's Gray code.
  for (let shift = 1; shift < 32; shift <<= 1) key = v128.xor(key, i32x4.shr_u(key, shift));
  return key;
}

/** Turns the cells of a task's pairs into keys of `bits` bits. It may write three pairs past the last. */
function keyCells(first: u32, end: u32, bits: i32): void {
  for (let at = pairs + 8 * first; at < pairs + 8 * end; at += 32) {
    const one = v128.load(at);
    const other = v128.load(at, 16);
    const keys = i32x4.shr_u(hilbertKeys(i32x4.shuffle(one, other, 0, 2, 4, 6)), 30 - bits);
    v128.store(at, i32x4.shuffle(keys, one, 0, 5, 1, 7));
    v128.store(at, i32x4.shuffle(keys, other, 2, 5, 3, 7), 16);
  }
}

// @inline
function edgeHash(one: u64, other: u64): u64 {
  return one == other ? 0 : mixed(one + other);
}

/**
 * The slot gets the exclusive or of a hash of each edge, in which edges with an even number of triangles
 * cancel, and then the number of the first faulty triangle, or all ones.
 */
export function keyTriangles(task: u32, slot: usize): void {
  const end = endOfItems(task, triangleCount);
  let edges: u64 = 0;
  for (let triangle = task * TASK_ITEMS; triangle < end; triangle++) {
    const at = indices + 12 * triangle;
    store<u32>(slot, triangle, 8);
    if (max(max(load<u32>(at), load<u32>(at, 4)), load<u32>(at, 8)) >= vertexCount) return;
    const a = v128.load(lattice + 16 * load<u32>(at));
    const b = v128.load(lattice + 16 * load<u32>(at, 4));
    const c = v128.load(lattice + 16 * load<u32>(at, 8));
    if (i32x4.extract_lane(v128.or(v128.or(a, b), c), 3)) return;
    const ofA = hashOf(a);
    const ofB = hashOf(b);
    const ofC = hashOf(c);
    edges ^= edgeHash(ofA, ofB) ^ edgeHash(ofB, ofC) ^ edgeHash(ofC, ofA);
    const ends = f32x4.add(f32x4.pmin(f32x4.pmin(a, b), c), f32x4.pmax(f32x4.pmax(a, b), c));
    setU32(pairs, 2 * triangle, packedCell(f32x4.mul(ends, f32x4.splat(0.5))));
    setU32(pairs, 2 * triangle + 1, triangle);
  }
  keyCells(task * TASK_ITEMS, end, 30);
  store<u64>(slot, edges);
  store<i32>(slot, -1, 8);
}

export function keyPoints(task: u32): void {
  const end = endOfItems(task, pointCount);
  for (let point = task * TASK_ITEMS; point < end; point++) {
    const place = inCube(coordinateOf(point, 0), coordinateOf(point, 1), coordinateOf(point, 2));
    setU32(pairs, 2 * point, packedCell(place));
    setU32(pairs, 2 * point + 1, point);
  }
  keyCells(task * TASK_ITEMS, end, QUERY_KEY_BITS);
}

/** Turns four boxes into six vectors: the low x, y and z of all four, and then the high ones. */
// @inline
function transpose(boxes: usize): void {
  const lowXy = f32x4.shuffle(v128.load(boxes), v128.load(boxes, 32), 0, 4, 1, 5);
  const lowZ = f32x4.shuffle(v128.load(boxes), v128.load(boxes, 32), 2, 6, 3, 7);
  const highXy = f32x4.shuffle(v128.load(boxes, 16), v128.load(boxes, 48), 0, 4, 1, 5);
  const highZ = f32x4.shuffle(v128.load(boxes, 16), v128.load(boxes, 48), 2, 6, 3, 7);
  storeSide(boxes, lowXy, lowZ, v128.load(boxes, 64), v128.load(boxes, 96));
  storeSide(boxes + 48, highXy, highZ, v128.load(boxes, 80), v128.load(boxes, 112));
}

// @inline
function storeSide(to: usize, firstXy: v128, firstZ: v128, third: v128, fourth: v128): void {
  const laterXy = f32x4.shuffle(third, fourth, 0, 4, 1, 5);
  v128.store(to, f32x4.shuffle(firstXy, laterXy, 0, 1, 4, 5));
  v128.store(to, f32x4.shuffle(firstXy, laterXy, 2, 3, 6, 7), 16);
  v128.store(to, f32x4.shuffle(firstZ, f32x4.shuffle(third, fourth, 2, 6, 3, 7), 0, 1, 4, 5), 32);
}

/** The leaf of the tree of boxes. An empty box is infinitely far from everything. */
export function boundTriangles(task: u32): void {
  for (let leaf = task * TASK_LEAVES; leaf < endOfLeaves(task); leaf++) {
    let leafLow = f32x4.splat(Infinity);
    let leafHigh = f32x4.splat(0);
    const first = leaf * LEAF_TRIANGLES;
    for (let at = first; first < triangleCount && at < first + LEAF_TRIANGLES; at++) {
      let low = f32x4.splat(Infinity);
      let high = f32x4.splat(0);
      if (at < triangleCount) {
        const triangle = u32At(pairs, 2 * at + 1);
        const own = i32x4.replace_lane(v128.load(indices + 12 * triangle), 3, triangle);
        v128.store(corners + 16 * at, own);
        const a = v128.load(lattice + 16 * i32x4.extract_lane(own, 0));
        const b = v128.load(lattice + 16 * i32x4.extract_lane(own, 1));
        const c = v128.load(lattice + 16 * i32x4.extract_lane(own, 2));
        low = f32x4.pmin(f32x4.pmin(a, b), c);
        high = f32x4.pmax(f32x4.pmax(a, b), c);
      }
      v128.store(triangleBoxes + NODE_BYTES * at, low);
      v128.store(triangleBoxes + NODE_BYTES * at, high, 16);
      leafLow = f32x4.pmin(leafLow, low);
      leafHigh = f32x4.pmax(leafHigh, high);
    }
    if (first < triangleCount) transpose(triangleBoxes + NODE_BYTES * first);
    setBox(leaves + leaf, leafLow, leafHigh);
  }
}

/** A search takes two levels at a time, so the four grandchildren of a node are laid out for SIMD. */
export function transposeBoxes(task: u32): void {
  for (let count = leaves >> 2; count > 0; count >>= 2) {
    for (let node = task * TASK_LEAVES; node < min((task + 1) * TASK_LEAVES, count); node++) {
      transpose(nodes + 4 * NODE_BYTES * (count + node));
    }
  }
}
