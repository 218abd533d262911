import { setU32, u32At } from "../../cpu/kernels/access";
import { CellType } from "../../cpu/kernels/cell-type";
import { widenCells } from "../../cpu/kernels/doubles";
import { SLAB_CELLS } from "../../cpu/kernels/layout";
import { cellShift, cellType, slabCells } from "../../cpu/kernels/pack";
import { WORDS_PER_STEP_BIN } from "./layout";
import { bins, binShift, edgeMargin, edges, firstStep, greatest, least } from "./uniforms";
import { stepScale, valueScale } from "./uniforms";

/** Up to this many bins, four neighbours count in four tables, since equal ones would wait for each other. */
const MOST_SPREAD_BINS: u32 = 4096;

/** The bytes from one of the four tables to the next. The padding keeps them in different sets of the cache. */
// @inline
function tableBytes(): usize {
  return ((4 * bins + 4095) & ~4095) + 320;
}

// @inline
function addOne(counts: usize, bin: u32): void {
  setU32(counts, bin, u32At(counts, bin) + 1);
}

function addTables(tables: usize, counts: usize): void {
  const apart = tableBytes();
  for (const end = counts + 4 * bins; counts < end; counts += 16, tables += 16) {
    const two = i32x4.add(v128.load(tables), v128.load(tables + apart));
    const others = i32x4.add(v128.load(tables + 2 * apart), v128.load(tables + 3 * apart));
    v128.store(counts, i32x4.add(v128.load(counts), i32x4.add(two, others)));
  }
}

/** Each integer has a bin of its own. */
function countIntegers<T>(at: usize, count: u32, counts: usize, tables: usize): void {
  const isSpread = bins <= MOST_SPREAD_BINS;
  const apart = isSpread ? tableBytes() : 0;
  const first = (isSpread ? tables : counts) - 4 * <usize>(<i32>least);
  const second = first + apart;
  const third = second + apart;
  const fourth = third + apart;
  const end = at + count * sizeof<T>();
  memory.fill(tables, 0, 4 * apart);
  for (const last = at + (count & ~3) * sizeof<T>(); at < last; at += 4 * sizeof<T>()) {
    addOne(first, <i32>load<T>(at));
    addOne(second, <i32>load<T>(at, sizeof<T>()));
    addOne(third, <i32>load<T>(at, 2 * sizeof<T>()));
    addOne(fourth, <i32>load<T>(at, 3 * sizeof<T>()));
  }
  for (; at < end; at += sizeof<T>()) addOne(first, <i32>load<T>(at));
  if (isSpread) addTables(tables, counts);
}

/**
 * Counts the float32 values that lie further than `edgeMargin` inside a bin, four at a time. It moves
 * the others to the front, and gives their number.
 */
function countClearSingles(values: usize, count: u32, counts: usize, tables: usize): u32 {
  const apart = tableBytes();
  memory.fill(tables, 0, 4 * apart);
  const first = f32x4.splat(<f32>least);
  const scale = f32x4.splat(<f32>(<f64>bins / (greatest - least)));
  const room = f32x4.splat(<f32>(0.5 - edgeMargin));
  const lastBin = i32x4.splat(bins - 1);
  const shifter = f32x4.splat(8388608);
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
    // Adding 2²³ to a small whole number leaves it in the low bits, faster than a conversion would.
    const found = i32x4.min_u(v128.xor(f32x4.add(floors, shifter), shifter), lastBin);
    addOne(tables, i32x4.extract_lane(found, 0));
    addOne(tables + apart, i32x4.extract_lane(found, 1));
    addOne(tables + 2 * apart, i32x4.extract_lane(found, 2));
    addOne(tables + 3 * apart, i32x4.extract_lane(found, 3));
  }
  addTables(tables, counts);
  for (const end = values + 4 * count; at < end; at += 4, left += 4)
    store<u32>(left, load<u32>(at));
  return (<u32>(left - values)) >> 2;
}

/** Adds a slab's finite cells to the counts that follow them in the slot. */
export function countBins(slab: u32, slot: usize, doubles: usize): void {
  const counts = slot + (SLAB_CELLS << cellShift);
  if (cellType == CellType.Uint8) return countIntegers<u8>(slot, slabCells(slab), counts, doubles);
  if (cellType == CellType.Uint16)
    return countIntegers<u16>(slot, slabCells(slab), counts, doubles);
  if (cellType == CellType.Int16) return countIntegers<i16>(slot, slabCells(slab), counts, doubles);
  const left =
    cellType == CellType.Float32
      ? countClearSingles(slot, slabCells(slab), counts, doubles)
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
