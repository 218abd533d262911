// Builds the tree top-down, in place. A node's tight box is halved across its longest side, so that
// three levels do what one level of eight octants does, with leaves that are more evenly filled.
import { high, low, u32At } from "../../cpu/kernels/access";
import { CHUNK_POINTS } from "./layout";
import { fitBox, LEAF, Node, nodeAt, Point, pointAt } from "./records";
import {
  chosen,
  chunkBoxes,
  dimensions,
  frontier,
  grain,
  isFloat64,
  nodeCapacity,
  nodeCount,
  size,
  stride,
  values,
} from "./uniforms";

// @inline
function addressOf(position: u32): usize {
  return changetype<usize>(pointAt(position));
}

// @inline
function isFinitePoint(point: Point): bool {
  return point.x * 0 + point.y * 0 + point.z * 0 == 0;
}

function loadAs<T>(first: u32, end: u32, from: usize): u32 {
  let finite: u32 = 0;
  for (let index = first; index < end; index++, from += stride * sizeof<T>()) {
    const point = pointAt(index);
    point.x = load<T>(from);
    point.y = load<T>(from, sizeof<T>());
    point.z = dimensions == 3 ? load<T>(from, 2 * sizeof<T>()) : 0;
    if (values) {
      store<f64>(values + 8 * index, point.z);
      point.z = chosen && !load<u8>(chosen + index) ? NaN : point.z - point.z;
    }
    point.index = index;
    point.startsLeaf = 0;
    finite += u32(isFinitePoint(point));
  }
  return finite;
}

/**
 * Loads a chunk of points, and stores the number of its finite points in the `end` field of the
 * chunk's box.
 */
export function loadPoints(chunk: u32, slot: usize): void {
  const first = chunk * CHUNK_POINTS;
  const end = min(first + CHUNK_POINTS, size);
  const box = changetype<Node>(chunkBoxes + chunk * offsetof<Node>());
  box.end = isFloat64 ? loadAs<f64>(first, end, slot) : loadAs<f32>(first, end, slot);
  fitBox(box, addressOf(first), addressOf(end));
}

// @inline
function swap(a: usize, b: usize): void {
  const xy = v128.load(a);
  const rest = v128.load(a, 16);
  v128.store(a, v128.load(b));
  v128.store(a, v128.load(b, 16), 16);
  v128.store(b, xy);
  v128.store(b, rest, 16);
}

/** Moves the finite points to the front, makes them the root's, and returns their number. */
export function makeRoot(): u32 {
  const root = nodeAt(0);
  fitBox(root, 0, 0);
  let finite: u32 = 0;
  for (let chunk: u32 = 0; chunk * CHUNK_POINTS < size; chunk++) {
    const box = changetype<Node>(chunkBoxes + chunk * offsetof<Node>());
    root.minXy = f64x2.pmin(root.minXy, box.minXy);
    root.maxXy = f64x2.pmax(root.maxXy, box.maxXy);
    root.minZ = min(root.minZ, box.minZ);
    root.maxZ = max(root.maxZ, box.maxZ);
    finite += box.end;
  }
  if (finite < size) {
    for (let position: u32 = 0, kept: u32 = 0; position < size; position++) {
      if (isFinitePoint(pointAt(position))) swap(addressOf(position), addressOf(kept++));
    }
    fitBox(root, addressOf(0), addressOf(finite));
  }
  root.start = root.child = 0;
  root.end = finite;
  store<u32>(nodeCount, 1);
  return finite;
}

function siftIndex(first: u32, parent: u32, count: u32): void {
  const index = pointAt(first + parent).index;
  for (let child: u32 = 2 * parent + 1; child < count; parent = child, child = 2 * child + 1) {
    if (child + 1 < count && pointAt(first + child + 1).index > pointAt(first + child).index)
      child++;
    if (pointAt(first + child).index < index) break;
    pointAt(first + parent).index = pointAt(first + child).index;
  }
  pointAt(first + parent).index = index;
}

/** Points in one place go in order of index, so that a search can stop at the first it rejects. */
function sortIndices(first: u32, count: u32): void {
  for (let parent = count >> 1; parent > 0; parent--) siftIndex(first, parent - 1, count);
  while (--count > 0) {
    const highest = pointAt(first).index;
    pointAt(first).index = pointAt(first + count).index;
    pointAt(first + count).index = highest;
    siftIndex(first, 0, count);
  }
}

/**
 * Moves the points at or below `cut` to the front, without a branch. Returns where the others
 * start.
 */
function partition(first: usize, end: usize, axis: usize, cut: f64): usize {
  let boundary = first;
  for (let at = first; at < end; at += offsetof<Point>()) {
    const isBelow = load<f64>(at + 8 * axis) <= cut;
    swap(at, boundary);
    boundary += usize(isBelow) << 5;
  }
  return boundary;
}

/** Gives a node two children, or makes it a leaf. */
function split(node: Node): bool {
  const sides = f64x2.sub(node.maxXy, node.minXy);
  const depth = node.maxZ - node.minZ;
  const longest = max(max(low(sides), high(sides)), depth);
  const count = node.end - node.start;
  if (count <= LEAF || longest == 0) {
    if (count > LEAF) sortIndices(node.start, count);
    pointAt(node.start).startsLeaf = 1;
    return false;
  }
  const child = atomic.add<u32>(nodeCount, 2);
  if (child + 2 > nodeCapacity) return false;
  const axis: usize = low(sides) == longest ? 0 : high(sides) == longest ? 1 : 2;
  const least = axis == 2 ? node.minZ : load<f64>(changetype<usize>(node) + 8 * axis);
  const most = axis == 2 ? node.maxZ : load<f64>(changetype<usize>(node) + 8 * axis, 16);
  const middle = 0.5 * least + 0.5 * most;
  const cut = middle >= least && middle < most ? middle : least;
  const first = addressOf(node.start);
  const end = addressOf(node.end);
  const boundary = partition(first, end, axis, cut);
  const left = nodeAt(child);
  const right = nodeAt(child + 1);
  fitBox(left, first, boundary);
  fitBox(right, boundary, end);
  left.start = node.start;
  left.end = right.start = node.start + u32((boundary - first) >> 5);
  right.end = node.end;
  left.child = right.child = 0;
  node.child = child;
  return true;
}

/** Recursing only into the smaller child keeps the call stack short. */
function growSubtree(node: Node): void {
  while (split(node)) {
    const left = nodeAt(node.child);
    const isLeftSmaller = left.end - node.start < node.end - left.end;
    growSubtree(nodeAt(node.child + u32(!isLeftSmaller)));
    node = nodeAt(node.child + u32(isLeftSmaller));
  }
}

export function growNode(task: u32): void {
  const node = nodeAt(u32At(frontier, task));
  if (node.end - node.start > grain) split(node);
  else growSubtree(node);
}
