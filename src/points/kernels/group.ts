// Searches for a leaf of queries at once. One walk gathers the points near the group's box, as
// float32 offsets from its middle in units of the gathered region. Each query then scans those four
// at a time. Only a distance within `ERROR_MARGIN` of a threshold is in doubt, and float64 settles it.
import { high, low, setU32, u32At } from "../../cpu/kernels/access";
import { SHORT, SORT_BYTES } from "./found";
import { FOUND_BYTES, GROUP_BYTES } from "./layout";
import {
  fitBox,
  LEAF,
  MAX_DEPTH,
  Node,
  nodeAt,
  NONE,
  Point,
  pointAt,
  queryAt,
  squaredAcross,
  squaredBetween,
  squaredLength,
  squaredToBox,
  xyOf,
} from "./records";

/** Offsets of at most 1 are off by 2⁻²⁵ each, and a distance by under 8 times that in all. */
export const ERROR_MARGIN: f64 = 1e-6;
/**
 * Beyond these lengths a float64 square underflows or overflows, so float32 cannot stand in for it.
 */
const TINY: f64 = 1e-150;
const HUGE: f64 = 1e150;

const CAPACITY: u32 = 2048;
const ASIDE_CAPACITY: u32 = 256;
const COLUMN: usize = 4 * CAPACITY + 192;

// A thread's scratch: a `Group`, and then these. `GROUP_BYTES` covers them all.
const BOX: usize = 192;
/** For each 4 bits, the shuffle that moves those lanes to the front. */
const COMPACTION: usize = BOX + 64;
const XS: usize = COMPACTION + 256;
const YS: usize = XS + COLUMN;
const ZS: usize = YS + COLUMN;
export const POSITIONS: usize = ZS + COLUMN;
export const SQUARES: usize = POSITIONS + COLUMN;
export const HITS: usize = SQUARES + COLUMN;
export const ASIDE: usize = HITS + COLUMN;
export const TALLIES: usize = ASIDE + 4 * ASIDE_CAPACITY;
export const MOMENTS: usize = TALLIES + 4 * LEAF;
export const SORT_ROOM: usize = MOMENTS + 80 * LEAF;
const STACK: usize = SORT_ROOM + SORT_BYTES;
/** For a search made while the group's own walk waits. */
export const INNER_STACK: usize = STACK + 4 * MAX_DEPTH;
export const FOUND: usize = INNER_STACK + 16 * MAX_DEPTH;

@unmanaged
export class Group {
  middleXy: v128;
  /** Half the box's sides, in local units. */
  half: v128;
  middleZ: f64;
  /**
   * The scale from the cloud's unit to local units. It is 0 if every distance must be checked in
   * float64.
   */
  scale: f64;
  reach: f64;
  /**
   * A node within this distance of every query is listed in `ASIDE` and not opened. Below 0, none
   * is.
   */
  wholeSquared: f64;
  /** Whether the cliques of `cluster.ts` are listed in `ASIDE` and not opened. */
  findsCliques: bool;
  /** Whether a large leaf of identical points is listed in `ASIDE` and not opened. */
  findsCopies: bool;
  /** Only positions below this are wanted. */
  before: u32;
  candidates: u32;
  aside: u32;
  /** The state of the walk: the nodes on its stack, and the rest of the current leaf. */
  pending: u32;
  next: u32;
  end: u32;
}

// @inline
export function areaOf(group: Group, area: usize): usize {
  if (FOUND + FOUND_BYTES * SHORT > GROUP_BYTES) ERROR("the areas outgrow GROUP_BYTES");
  return changetype<usize>(group) + area;
}

// @inline
function boxOf(group: Group): Node {
  return changetype<Node>(areaOf(group, BOX));
}

export function groupIn(scratch: usize): Group {
  for (let lanes: u32 = 0; lanes < 16; lanes++) {
    for (let rest = lanes, to: u32 = 0; rest; rest &= rest - 1, to++) {
      setU32(scratch + COMPACTION + 16 * lanes, to, 0x03020100 + 0x04040404 * ctz(rest));
    }
  }
  return changetype<Group>(scratch);
}

/** The position after the last query of the group that starts at `first`. */
export function groupEnd(first: u32, limit: u32): u32 {
  limit = min(limit, first + LEAF);
  let end = first + 1;
  while (end < limit && !queryAt(end).startsLeaf) end++;
  return end;
}

/** Starts a walk for the points within `reach` of these queries' box. */
export function startGathering(group: Group, first: u32, end: u32, reach: f64): void {
  const box = boxOf(group);
  fitBox(box, changetype<usize>(queryAt(first)), changetype<usize>(queryAt(end)));
  const halves = f64x2.splat(0.5);
  const middleXy = f64x2.add(f64x2.mul(box.minXy, halves), f64x2.mul(box.maxXy, halves));
  const middleZ = 0.5 * box.minZ + 0.5 * box.maxZ;
  const halfXy = f64x2.pmax(f64x2.sub(box.maxXy, middleXy), f64x2.sub(middleXy, box.minXy));
  const halfZ = max(box.maxZ - middleZ, middleZ - box.minZ);
  const extent = sqrt(squaredLength(halfXy, halfZ)) + reach;
  const scale = extent > TINY && extent < HUGE ? 1 / extent : 0;
  group.middleXy = middleXy;
  group.middleZ = middleZ;
  group.scale = scale;
  group.half = f32x4(f32(low(halfXy) * scale), f32(high(halfXy) * scale), f32(halfZ * scale), 0);
  group.reach = reach;
  group.wholeSquared = -1;
  group.findsCliques = group.findsCopies = false;
  group.before = NONE;
  group.next = group.end = 0;
  group.pending = u32(nodeAt(0).end > 0);
  setU32(areaOf(group, STACK), 0, 0);
}

/** A local squared distance above this is surely beyond `length`. */
// @inline
function surelyBeyond(group: Group, length: f64): v128 {
  const local = group.scale > 0 ? length * group.scale + ERROR_MARGIN : 1;
  return f32x4.splat(f32(local * local));
}

/** A local squared distance below this is surely within `length`. */
// @inline
function surelyWithin(group: Group, length: f64): v128 {
  const local = length * group.scale - ERROR_MARGIN;
  return f32x4.splat(local > 0 ? f32(local * local) : -1);
}

// @inline
function toLocal(first: v128, second: v128, middle: v128, scale: v128): v128 {
  const a = f32x4.demote_f64x2_zero(f64x2.mul(f64x2.sub(first, middle), scale));
  const b = f32x4.demote_f64x2_zero(f64x2.mul(f64x2.sub(second, middle), scale));
  return i64x2.shuffle(a, b, 0, 2);
}

// @inline
function squaredBeyond(offsets: v128, half: v128): v128 {
  const beyond = i32x4.max_s(f32x4.sub(f32x4.abs(offsets), half), i32x4.splat(0));
  return f32x4.mul(beyond, beyond);
}

// @inline
export function compactionOf(group: Group, lanes: u32): v128 {
  return v128.load(changetype<usize>(group) + (lanes << 4), COMPACTION);
}

/** Adds the candidates among the positions from `first` up to `end`. */
function takePoints(group: Group, first: u32, end: u32): void {
  const scale = f64x2.splat(group.scale);
  const middleXy = group.middleXy;
  const middleZ = f64x2.splat(group.middleZ);
  const half = changetype<usize>(group) + offsetof<Group>("half");
  const limit = surelyBeyond(group, group.reach);
  let positions = i32x4.add(i32x4.splat(first), i32x4(0, 1, 2, 3));
  let to = changetype<usize>(group) + 4 * group.candidates;
  let at = changetype<usize>(pointAt(first));
  for (let left = i32(end - first); left > 0; left -= 4, at += 128) {
    const ab = toLocal(v128.load(at), v128.load(at, 32), middleXy, scale);
    const cd = toLocal(v128.load(at, 64), v128.load(at, 96), middleXy, scale);
    const x = f32x4.shuffle(ab, cd, 0, 2, 4, 6);
    const y = f32x4.shuffle(ab, cd, 1, 3, 5, 7);
    const abZ = v128.load64_lane(at, v128.load(at, 16), 1, 48);
    const z = toLocal(abZ, v128.load64_lane(at, v128.load(at, 80), 1, 112), middleZ, scale);
    const flat = f32x4.add(
      squaredBeyond(x, v128.load32_splat(half)),
      squaredBeyond(y, v128.load32_splat(half, 4)),
    );
    const squared = f32x4.add(flat, squaredBeyond(z, v128.load32_splat(half, 8)));
    const lanes = ~i32x4.bitmask(f32x4.gt(squared, limit)) & ((1 << min(left, 4)) - 1);
    const compaction = compactionOf(group, lanes);
    v128.store(to, i8x16.swizzle(x, compaction), XS);
    v128.store(to, i8x16.swizzle(y, compaction), YS);
    v128.store(to, i8x16.swizzle(z, compaction), ZS);
    v128.store(to, i8x16.swizzle(positions, compaction), POSITIONS);
    to += popcnt(lanes) << 2;
    positions = i32x4.add(positions, i32x4.splat(4));
  }
  group.candidates = u32(to - changetype<usize>(group)) >> 2;
}

// @inline
function holdsCopies(node: Node): bool {
  if (node.child || node.end - node.start <= LEAF) return false;
  return node.minZ == node.maxZ && i64x2.all_true(f64x2.eq(node.minXy, node.maxXy));
}

/**
 * Continues the walk, starting a new list of candidates. Returns whether the walk has more to give.
 */
export function gather(group: Group): bool {
  const box = boxOf(group);
  const stack = areaOf(group, STACK);
  const reachSquared = group.reach * group.reach;
  let pending = group.pending;
  let next = group.next;
  let end = group.end;
  group.candidates = group.aside = 0;
  while (group.candidates + 2 * LEAF <= CAPACITY && group.aside < ASIDE_CAPACITY) {
    if (next < end) {
      const stop = min(end, next + 2 * LEAF);
      takePoints(group, next, stop);
      next = stop;
      continue;
    }
    if (pending == 0) break;
    const number = u32At(stack, --pending);
    const node = nodeAt(number);
    if (node.start >= group.before) continue;
    if (
      (group.findsCliques && node.representative != NONE) ||
      (group.findsCopies && holdsCopies(node)) ||
      (group.wholeSquared >= 0 && squaredAcross(node, box) <= group.wholeSquared)
    ) {
      setU32(areaOf(group, ASIDE), group.aside++, number);
    } else if (node.child) {
      const child = node.child;
      setU32(stack, pending, child + 1);
      pending += u32(squaredToBox(nodeAt(child + 1), box) <= reachSquared);
      setU32(stack, pending, child);
      pending += u32(squaredToBox(nodeAt(child), box) <= reachSquared);
    } else {
      next = node.start;
      end = node.end;
    }
  }
  group.pending = pending;
  group.next = next;
  group.end = end;
  // Scans take 8 candidates at a time, and must find nothing beyond the last.
  const after = changetype<usize>(group) + 4 * group.candidates;
  for (let at = after; at < after + 32; at += 16) {
    v128.store(at, f32x4.splat(Infinity), XS);
    v128.store(at, f32x4.splat(0), YS);
    v128.store(at, f32x4.splat(0), ZS);
  }
  return pending > 0 || next < end;
}

/** A query's local x, y and z. */
// @inline
export function localOf(group: Group, query: Point): v128 {
  const scale = f64x2.splat(group.scale);
  const xy = f64x2.mul(f64x2.sub(xyOf(query), group.middleXy), scale);
  const z = f32((query.z - group.middleZ) * group.scale);
  return f32x4.replace_lane(f32x4.demote_f64x2_zero(xy), 2, z);
}

/** The local squared distances to the four candidates that are `at - group` bytes into the list. */
// @inline
export function squaresAt(at: usize, x: v128, y: v128, z: v128): v128 {
  const dx = f32x4.sub(v128.load(at, XS), x);
  const dy = f32x4.sub(v128.load(at, YS), y);
  const dz = f32x4.sub(v128.load(at, ZS), z);
  return f32x4.add(f32x4.add(f32x4.mul(dx, dx), f32x4.mul(dy, dy)), f32x4.mul(dz, dz));
}

// @inline
export function laneSum(counts: v128): u32 {
  counts = i32x4.add(counts, i32x4.shuffle(counts, counts, 2, 3, 0, 1));
  return i32x4.extract_lane(counts, 0) + i32x4.extract_lane(counts, 1);
}

/** Lists in `HITS` the positions of the candidates within `radius` of a query, and counts them. */
export function selectWithin(group: Group, query: Point, radius: f64): u32 {
  const local = localOf(group, query);
  const x = f32x4.splat(f32x4.extract_lane(local, 0));
  const y = f32x4.splat(f32x4.extract_lane(local, 1));
  const z = f32x4.splat(f32x4.extract_lane(local, 2));
  const outer = surelyBeyond(group, radius);
  const inner = surelyWithin(group, radius);
  const hits = areaOf(group, HITS);
  let settled = i32x4.splat(-1);
  let to = hits;
  for (let at = areaOf(group, 0), end = at + 4 * group.candidates; at < end; at += 16) {
    const squares = squaresAt(at, x, y, z);
    const isBeyond = f32x4.gt(squares, outer);
    settled = v128.and(settled, v128.or(isBeyond, f32x4.lt(squares, inner)));
    const lanes = i32x4.bitmask(isBeyond) ^ 15;
    v128.store(to, i8x16.swizzle(v128.load(at, POSITIONS), compactionOf(group, lanes)));
    to += popcnt(lanes) << 2;
  }
  const count = u32(to - hits) >> 2;
  if (i32x4.all_true(settled)) return count;
  let kept: u32 = 0;
  for (let hit: u32 = 0; hit < count; hit++) {
    const position = u32At(hits, hit);
    setU32(hits, kept, position);
    kept += u32(squaredBetween(pointAt(position), query) <= radius * radius);
  }
  return kept;
}

/** Counts the same candidates, without listing them. */
export function countWithin(group: Group, query: Point, radius: f64): u32 {
  const local = localOf(group, query);
  const x = f32x4.splat(f32x4.extract_lane(local, 0));
  const y = f32x4.splat(f32x4.extract_lane(local, 1));
  const z = f32x4.splat(f32x4.extract_lane(local, 2));
  const outer = surelyBeyond(group, radius);
  const inner = surelyWithin(group, radius);
  let within = i32x4.splat(0);
  let beyond = within;
  for (let at = areaOf(group, 0), end = at + 4 * group.candidates; at < end; at += 16) {
    const squares = squaresAt(at, x, y, z);
    within = i32x4.sub(within, f32x4.lt(squares, inner));
    beyond = i32x4.sub(beyond, f32x4.gt(squares, outer));
  }
  const isSettled = laneSum(i32x4.add(within, beyond)) == ((group.candidates + 3) & ~3);
  return isSettled ? laneSum(within) : selectWithin(group, query, radius);
}
