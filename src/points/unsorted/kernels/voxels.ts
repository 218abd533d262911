// One centroid a voxel, by a hash table on the voxels' float64 coordinates, which cannot overflow.
// A point's label is first its voxel's hash, then its voxel's first point, and then its voxel.
import { high, low, setU32, u32At } from "../../../cpu/kernels/access";
import { CHUNK_POINTS, VOXEL_SUMS_BYTES } from "./layout";
import { cellNumbers, isFinitePoint, pointsIn, xyAt, zAt } from "./points";
import { dimensions, isFloat64, labels, packed, parts, places } from "./uniforms";
import { pointBytes, size, table, taskVoxels, voxels } from "./uniforms";

/** Marks a label that is still a hash. A point that is not finite keeps `NONE`, which no hash is. */
const IS_HASH: u32 = 0x80000000;
const NONE: u32 = 0xffffffff;
/**
 * Nearly every look-up misses the cache. Prefetching for this many points lets the misses overlap.
 */
const BATCH: u32 = 64;
/**
 * A task reads all points, in calls of this many. V8 switches to optimised code only at a call, and
 * until then all threads update one counter in each turn of a loop. The functions for a stretch are
 * exported, so that the compiler does not inline them.
 */
const STRETCH: u32 = 1 << 14;

// @inline
function packedAt(start: usize, point: u32): usize {
  return start + point * (dimensions << (isFloat64 ? 3 : 2));
}

// @inline
function storePoint(at: usize, xy: v128, z: f64): void {
  if (isFloat64) v128.store(at, xy);
  else v128.store64_lane(at, f32x4.demote_f64x2_zero(xy), 0);
  if (dimensions == 2) return;
  if (isFloat64) store<f64>(at, z, 16);
  else store<f32>(at, f32(z), 8);
}

/** -0 counts as 0. */
// @inline
function mixedIn(hash: u64, voxel: f64): u64 {
  const bits = hash ^ (voxel == 0 ? 0 : reinterpret<u64>(voxel));
  return (bits ^ (bits >> 32)) * ((u64(0x9e3779b9) << 32) | 0x7f4a7c15);
}

export function hashVoxels(chunk: u32, slot: usize): void {
  const first = chunk * CHUNK_POINTS;
  for (let point = first, end = first + pointsIn(chunk); point < end; point++, slot += pointBytes) {
    const xy = xyAt(slot);
    const z = zAt(slot);
    storePoint(packedAt(packed, point), xy, z);
    const across = cellNumbers(xy);
    const hash = mixedIn(
      mixedIn(mixedIn(0, low(across)), high(across)),
      low(cellNumbers(f64x2.splat(z))),
    );
    setU32(labels, point, isFinitePoint(xy, z) ? min(u32(hash >> 33) | IS_HASH, NONE - 1) : NONE);
  }
}

/**
 * Scales a hash to the range up to `count`, so that each part's voxels stay in one range of the
 * table.
 */
// @inline
function shareOf(hash: u32, count: u32): u32 {
  return u32((u64(hash & ~IS_HASH) * count) >> 31);
}

// @inline
function shareVoxel(first: u32, second: u32): bool {
  const a = packedAt(packed, first);
  const b = packedAt(packed, second);
  const up = cellNumbers(f64x2(zAt(a), zAt(b)));
  return (
    low(up) == high(up) && i64x2.all_true(f64x2.eq(cellNumbers(xyAt(a)), cellNumbers(xyAt(b))))
  );
}

/** A table entry holds a point's index plus 1, and some of its hash in the bits above that. */
// @inline
function firstInVoxel(point: u32, hash: u32, pointBits: u32): u32 {
  const tag = hash << pointBits;
  let place = shareOf(hash, places);
  while (true) {
    const entry = table + (place << 2);
    let held = atomic.load<u32>(entry);
    if (held == 0) {
      if (parts == 1) store<u32>(entry, tag | (point + 1));
      else held = atomic.cmpxchg<u32>(entry, 0, tag | (point + 1));
      if (held == 0) return point;
    }
    if ((held ^ tag) >> pointBits == 0 && shareVoxel((held ^ tag) - 1, point))
      return (held ^ tag) - 1;
    place = place + 1 == places ? 0 : place + 1;
  }
}

export function matchStretch(first: u32, part: u32, batch: usize): void {
  const pointBits = 32 - clz(size);
  for (let point = first, end = min(first + STRETCH, size); point < end;) {
    let count: u32 = 0;
    for (; count < BATCH && point < end; point++) {
      const label = u32At(labels, point);
      setU32(batch, count, point);
      count += u32(label - IS_HASH < NONE - IS_HASH) & u32(shareOf(label, parts) == part);
    }
    let read: u32 = 0;
    for (let at: u32 = 0; at < count; at++) {
      read ^= u32At(table, shareOf(u32At(labels, u32At(batch, at)), places));
    }
    // The value is used here so that the compiler cannot remove the prefetching reads.
    setU32(batch, BATCH, read);
    for (let at: u32 = 0; at < count; at++) {
      const own = u32At(batch, at);
      setU32(labels, own, firstInVoxel(own, u32At(labels, own), pointBits));
    }
  }
}

/**
 * Each part visits the points of its own voxels in order, so the first point that it inserts is the
 * voxel's first.
 */
export function matchVoxels(part: u32, _slot: usize, batch: usize): void {
  for (let first: u32 = 0; first < size; first += STRETCH) matchStretch(first, part, batch);
}

/** Takes the points from `first` on, after `count` voxels, and returns the new count. */
export function numberVoxels(first: u32, end: u32, count: u32): u32 {
  for (let point = first; point < end; point++) {
    const label = u32At(labels, point);
    if (label == NONE) continue;
    setU32(labels, point, select<u32>(count, u32At(labels, label), label == point));
    count += u32(label == point);
  }
  return count;
}

/** Offsets from a voxel's first point are summed, so that survey coordinates keep their digits. */
@unmanaged
class Sums {
  firstXy: v128;
  xy: v128;
  firstZ: f64;
  z: f64;
  count: f64;
}

/** Adds to the sums of `count` voxels from `first` on, and returns how many of them have been `seen`. */
export function sumStretch(start: u32, first: u32, count: u32, scratch: usize, seen: u32): u32 {
  for (let point = start, end = min(start + STRETCH, size); point < end; point++) {
    const voxel = u32At(labels, point) - first;
    if (voxel >= count) continue;
    const sums = changetype<Sums>(scratch + voxel * VOXEL_SUMS_BYTES);
    const xy = xyAt(packedAt(packed, point));
    const z = zAt(packedAt(packed, point));
    if (voxel == seen) {
      sums.firstXy = xy;
      sums.firstZ = z;
      sums.xy = f64x2.splat(0);
      sums.z = 0;
      sums.count = 1;
      seen++;
    } else {
      sums.xy = f64x2.add(sums.xy, f64x2.sub(xy, sums.firstXy));
      sums.z += z - sums.firstZ;
      sums.count++;
    }
  }
  return seen;
}

/** Writes the centroids of a task's voxels to its slot. */
export function averageVoxels(task: u32, slot: usize, scratch: usize): void {
  const first = task * taskVoxels;
  const count = min(taskVoxels, voxels - first);
  let seen: u32 = 0;
  for (let start = first; start < size; start += STRETCH)
    seen = sumStretch(start, first, count, scratch, seen);
  for (let voxel: u32 = 0; voxel < count; voxel++) {
    const sums = changetype<Sums>(scratch + voxel * VOXEL_SUMS_BYTES);
    const xy = f64x2.add(sums.firstXy, f64x2.div(sums.xy, f64x2.splat(sums.count)));
    storePoint(packedAt(slot, voxel), xy, sums.firstZ + sums.z / sums.count);
  }
}
