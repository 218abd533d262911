// Lists of found points, ordered by squared distance and then by index.
import { setU32, u32At } from "../../cpu/kernels/access";
import { FOUND_BYTES } from "./layout";
import { Point, pointAt, squaredBetween } from "./records";

@unmanaged
export class Found {
  squared: f64;
  index: u32;
  position: u32;
}

/** The longest list that `sortShort` takes. It needs `SORT_BYTES` of room. */
export const SHORT: u32 = 128;
export const SORT_BYTES: usize = 24 * SHORT + 128;

// @inline
export function foundAt(list: usize, place: u32): Found {
  if (offsetof<Found>() != FOUND_BYTES) ERROR("FOUND_BYTES is not the size of Found");
  return changetype<Found>(list + (place << 4));
}

// @inline
export function move(list: usize, to: u32, from: u32): void {
  v128.store(list + (to << 4), v128.load(list + (from << 4)));
}

// @inline
export function comesBefore(squared: f64, index: u32, other: Found): bool {
  return squared < other.squared || (squared == other.squared && index < other.index);
}

/** Makes a list of the points at these u32 positions. */
export function measure(query: Point, positions: usize, count: u32, list: usize): void {
  for (let place: u32 = 0; place < count; place++) {
    const found = foundAt(list, place);
    const position = u32At(positions, place);
    const point = pointAt(position);
    found.squared = squaredBetween(point, query);
    found.index = point.index;
    found.position = position;
  }
}

function sortByInsertion(list: usize, count: u32): void {
  for (let next: u32 = 1; next < count; next++) {
    const squared = foundAt(list, next).squared;
    if (squared > foundAt(list, next - 1).squared) continue;
    const index = foundAt(list, next).index;
    const held = v128.load(list + (next << 4));
    let place = next;
    for (; place > 0 && comesBefore(squared, index, foundAt(list, place - 1)); place--) {
      move(list, place, place - 1);
    }
    v128.store(list + (place << 4), held);
  }
}

/**
 * Sorts without unpredictable branches. Each entry is moved to its rank among rounded keys, which
 * are made distinct by ending in the entry's index. An insertion sort then fixes the few entries
 * that rounding left out of order.
 */
export function sortShort(list: usize, count: u32, room: usize): void {
  const keys = room + 16 * SHORT;
  const ranks = keys + 4 * SHORT + 64;
  for (let place: u32 = 0; place < count; place++) {
    v128.store(room + (place << 4), v128.load(list + (place << 4)));
    const rounded = reinterpret<u32>(f32(foundAt(list, place).squared));
    setU32(keys, place, (rounded & ~(SHORT - 1)) | place);
  }
  for (let first: u32 = 0; first < count; first += 12) {
    const a = v128.load(keys + 4 * first);
    const b = v128.load(keys + 4 * first, 16);
    const c = v128.load(keys + 4 * first, 32);
    let aRanks = i32x4.splat(0);
    let bRanks = aRanks;
    let cRanks = aRanks;
    for (let at = keys, end = keys + 4 * count; at < end; at += 4) {
      const key = v128.load32_splat(at);
      aRanks = i32x4.sub(aRanks, i32x4.gt_s(a, key));
      bRanks = i32x4.sub(bRanks, i32x4.gt_s(b, key));
      cRanks = i32x4.sub(cRanks, i32x4.gt_s(c, key));
    }
    v128.store(ranks + 4 * first, aRanks);
    v128.store(ranks + 4 * first, bRanks, 16);
    v128.store(ranks + 4 * first, cRanks, 32);
  }
  for (let place: u32 = 0; place < count; place++) {
    v128.store(list + (u32At(ranks, place) << 4), v128.load(room + (place << 4)));
  }
  sortByInsertion(list, count);
}

// @inline
function swap(list: usize, a: u32, b: u32): void {
  const held = v128.load(list + (a << 4));
  move(list, a, b);
  v128.store(list + (b << 4), held);
}

/** Quicksort down to short lists. No two entries are equal. */
export function sort(list: usize, count: u32, room: usize): void {
  for (let seed = count; count > SHORT / 2;) {
    seed = seed * 1664525 + 1013904223;
    swap(list, u32((u64(seed) * count) >> 32), count - 1);
    const squared = foundAt(list, count - 1).squared;
    const index = foundAt(list, count - 1).index;
    let below: u32 = 0;
    for (let place: u32 = 0; place < count - 1; place++) {
      const found = foundAt(list, place);
      const isTieBelow = u32(found.squared == squared) & u32(found.index < index);
      const isBelow = u32(found.squared < squared) | isTieBelow;
      swap(list, place, below);
      below += isBelow;
    }
    swap(list, below, count - 1);
    sort(list, below, room);
    list += (below + 1) << 4;
    count -= below + 1;
  }
  sortShort(list, count, room);
}
