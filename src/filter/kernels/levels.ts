// From cells to the levels or the float32 values that are smoothed, and back.
import { CellType } from "../../cpu/kernels/cell-type";
import { widenCells } from "../../cpu/kernels/doubles";
import { SLAB_CELLS } from "../../cpu/kernels/layout";
import { cellShift, cellType, slabCells } from "../../cpu/kernels/pack";
import { cover, field, fractionBits, gapFlag, meanOffset } from "./uniforms";

// @inline
function fourCells(at: usize): v128 {
  if (cellType == CellType.Uint16) return v128.load16x4_u(at);
  if (cellType == CellType.Int16) return v128.load16x4_s(at);
  const bytes = v128.load32_zero(at);
  if (cellType == CellType.Int8) return i32x4.extend_low_i16x8_s(i16x8.extend_low_i8x16_s(bytes));
  return i32x4.extend_low_i16x8_u(i16x8.extend_low_i8x16_u(bytes));
}

export function writeLevels(slab: u32, slot: usize): void {
  const shift = fractionBits;
  const step = 4 << cellShift;
  let to = field + 4 * slab * SLAB_CELLS;
  for (const end = to + 4 * slabCells(slab); to < end; to += 16, slot += step) {
    v128.store(to, i32x4.shl(fourCells(slot), shift));
  }
}

/** Turns levels of the least scale into float32. */
export function levelsToSingles(from: usize, count: u32, to: usize): void {
  const worth = f32x4.splat(1 / f32(1 << fractionBits));
  for (const end = to + 4 * count; to < end; to += 16, from += 16) {
    v128.store(to, f32x4.mul(f32x4.convert_i32x4_s(v128.load(from)), worth));
  }
}

export function readLevels(slab: u32, slot: usize): void {
  levelsToSingles(field + 4 * slab * SLAB_CELLS, slabCells(slab), slot);
}

/** Rounds the cells in a slot to float32, in place, and pads them with zeros to a whole vector. */
function narrowCells(slot: usize, count: u32, doubles: usize): void {
  if (cellType != CellType.Float32) {
    widenCells(slot, count, doubles);
    for (let at: usize = 0; at < 4 * count; at += 8) {
      v128.store64_lane(slot + at, f32x4.demote_f64x2_zero(v128.load(doubles + 2 * at)), 0);
    }
  }
  for (; count % 4 != 0; count++) store<f32>(slot + 4 * count, 0);
}

// @inline
function finiteLanes(values: v128): v128 {
  return f32x4.lt(f32x4.abs(values), f32x4.splat(Infinity));
}

/** Writes a slab's values with 0 for those that are not finite, or else the slab's `cover`. */
export function writeSingles(slab: u32, slot: usize, doubles: usize): void {
  const count = slabCells(slab);
  const to = (cover ? cover : field) + 4 * slab * SLAB_CELLS;
  const kept = i32x4.splat(cover ? 0 : -1);
  const added = f32x4.splat(cover ? 1 : 0);
  let allFinite = i32x4.splat(-1);
  narrowCells(slot, count, doubles);
  for (let at: usize = 0; at < 4 * count; at += 16) {
    const values = v128.load(slot + at);
    const isFinite = finiteLanes(values);
    allFinite = v128.and(allFinite, isFinite);
    v128.store(to + at, v128.and(f32x4.add(v128.and(values, kept), added), isFinite));
  }
  if (!i32x4.all_true(allFinite)) store<u32>(gapFlag, 1);
}

/** Divides each sum by its cover. The slot first holds the slab's cells, which stay if they are not finite. */
export function fillGaps(slab: u32, slot: usize, doubles: usize): void {
  const count = slabCells(slab);
  const first = 4 * slab * SLAB_CELLS;
  narrowCells(slot, count, doubles);
  for (let at: usize = 0; at < 4 * count; at += 16) {
    const values = v128.load(slot + at);
    const means = f32x4.div(v128.load(field + first + at), v128.load(cover + first + at));
    const kept = v128.bitselect(values, f32x4.splat(NaN), f32x4.eq(values, values));
    v128.store(slot + at, v128.bitselect(means, kept, finiteLanes(values)));
  }
}

/** The slot holds a slab of float32 means and then one of pixels, and gets the mask of those above. */
export function compareToMeans(slab: u32, slot: usize, doubles: usize): void {
  const count = slabCells(slab);
  const values = slot + 4 * SLAB_CELLS;
  const offset = meanOffset;
  narrowCells(values, count, doubles);
  for (let pixel: usize = 0; pixel < count; pixel++) {
    const threshold = <f64>load<f32>(slot + 4 * pixel) + offset;
    store<u8>(slot + pixel, u8(<f64>load<f32>(values + 4 * pixel) > threshold));
  }
}
