import { setU32, u32At } from "../../cpu/kernels/access";
import { CellType } from "../../cpu/kernels/cell-type";
import { widenCells } from "../../cpu/kernels/doubles";
import { SLAB_CELLS } from "../../cpu/kernels/layout";
import { cellShift, cellType, slabCells } from "../../cpu/kernels/pack";
import { WORDS_PER_STEP_BIN } from "./layout";
import { bins, binShift, edgeMargin, edges, firstStep, greatest, least } from "./uniforms";
import { stepScale, valueScale } from "./uniforms";

/** Each integer has a bin of its own. Equal neighbours are common, so two far parts take turns. */
function countIntegers<T>(from: usize, count: u32, counts: usize): void {
  const zero = counts - 4 * <usize>(<i32>least);
  const half = <usize>(count >> 1) * sizeof<T>();
  for (let at = from, end = from + half; at < end; at += sizeof<T>()) {
    const first = zero + 4 * <usize>(<i32>load<T>(at));
    const second = zero + 4 * <usize>(<i32>load<T>(at + half));
    store<u32>(first, load<u32>(first) + 1);
    store<u32>(second, load<u32>(second) + 1);
  }
  if (count & 1) {
    const last = zero + 4 * <usize>(<i32>load<T>(from + 2 * half));
    store<u32>(last, load<u32>(last) + 1);
  }
}

// @inline
function addOne(counts: usize, bin: u32): void {
  setU32(counts, bin, u32At(counts, bin) + 1);
}

/**
 * Counts the float32 values that lie further than `edgeMargin` inside a bin, four at a time. It moves
 * the others to the front, and gives their number.
 */
function countClearSingles(values: usize, count: u32, counts: usize): u32 {
  const first = f32x4.splat(<f32>least);
  const scale = f32x4.splat(<f32>(<f64>bins / (greatest - least)));
  const room = f32x4.splat(<f32>(0.5 - edgeMargin));
  const lastBin = i32x4.splat(bins - 1);
  let left = values;
  let at = values;
  for (const end = values + 4 * (count & ~3); at < end; at += 16) {
    const four = v128.load(at);
    // Nothing lies below the first bin, whose lower edge is therefore in no doubt.
    const places = f32x4.pmax(f32x4.mul(f32x4.sub(four, first), scale), f32x4.splat(0.5));
    const floors = f32x4.floor(places);
    const offCentre = f32x4.abs(f32x4.sub(f32x4.sub(places, floors), f32x4.splat(0.5)));
    if (!i32x4.all_true(v128.and(f32x4.lt(offCentre, room), f32x4.ge(four, first)))) {
      v128.store(left, four);
      left += 16;
      continue;
    }
    const found = i32x4.min_u(i32x4.trunc_sat_f32x4_s(floors), lastBin);
    addOne(counts, i32x4.extract_lane(found, 0));
    addOne(counts, i32x4.extract_lane(found, 1));
    addOne(counts, i32x4.extract_lane(found, 2));
    addOne(counts, i32x4.extract_lane(found, 3));
  }
  for (const end = values + 4 * count; at < end; at += 4, left += 4)
    store<u32>(left, load<u32>(at));
  return (<u32>(left - values)) >> 2;
}

/** Adds a slab's finite cells to the counts that follow them in the slot. */
export function countBins(slab: u32, slot: usize, doubles: usize): void {
  const counts = slot + (SLAB_CELLS << cellShift);
  if (cellType == CellType.Uint8) return countIntegers<u8>(slot, slabCells(slab), counts);
  if (cellType == CellType.Uint16) return countIntegers<u16>(slot, slabCells(slab), counts);
  if (cellType == CellType.Int16) return countIntegers<i16>(slot, slabCells(slab), counts);
  const left =
    cellType == CellType.Float32
      ? countClearSingles(slot, slabCells(slab), counts)
      : slabCells(slab);
  const end = doubles + 8 * left;
  const first = least;
  const lastBin = bins - 1;
  const lower = edges;
  const scale = lower ? <f64>bins / (greatest - first) : 1;
  widenCells(slot, left, doubles);
  for (let at = doubles; at < end; at += 8) {
    const value = load<f64>(at);
    if (!isFinite(value)) continue;
    let bin = min(<u32>(<i32>((value - first) * scale)), lastBin);
    if (lower) {
      while (bin > 0 && value < load<f64>(lower + 8 * bin)) bin--;
      while (bin < lastBin && value >= load<f64>(lower + 8 * bin, 8)) bin++;
    }
    addOne(counts, bin);
  }
}

/** Adds a slab's pixels to the sums of `StepBins` that follow them in the slot. */
export function sumSteps(slab: u32, slot: usize, doubles: usize): void {
  const sums = slot + (SLAB_CELLS << cellShift);
  const end = doubles + 8 * slabCells(slab);
  const scale = valueScale;
  const origin = least;
  const factor = stepScale;
  const first = <u64>firstStep;
  const shift = <u64>binShift;
  widenCells(slot, slabCells(slab), doubles);
  for (let at = doubles; at < end; at += 8) {
    const value = load<f64>(at);
    if (!isFinite(value)) continue;
    const step = u64(i64((value * scale - origin) * factor)) - first;
    const bin = step >> shift;
    if (bin >= bins) continue;
    const words = sums + 4 * WORDS_PER_STEP_BIN * <u32>bin;
    store<u32>(words, load<u32>(words) + 1);
    store<u64>(words, load<u64>(words, 4) + step - (bin << shift), 4);
  }
}
