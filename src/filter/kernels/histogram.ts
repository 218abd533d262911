import { setU32, u32At } from "../../cpu/kernels/access";
import { CellType } from "../../cpu/kernels/cell-type";
import { widenCells } from "../../cpu/kernels/doubles";
import { SLAB_CELLS } from "../../cpu/kernels/layout";
import { cellShift, cellType, slabCells } from "../../cpu/kernels/pack";
import { WORDS_PER_STEP_BIN } from "./layout";
import { bins, binShift, edges, firstStep, greatest, least } from "./uniforms";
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

/** Adds a slab's finite cells to the counts that follow them in the slot. */
export function countBins(slab: u32, slot: usize, doubles: usize): void {
  const counts = slot + (SLAB_CELLS << cellShift);
  if (cellType == CellType.Uint8) return countIntegers<u8>(slot, slabCells(slab), counts);
  if (cellType == CellType.Uint16) return countIntegers<u16>(slot, slabCells(slab), counts);
  if (cellType == CellType.Int16) return countIntegers<i16>(slot, slabCells(slab), counts);
  const end = doubles + 8 * slabCells(slab);
  const first = least;
  const lastBin = bins - 1;
  const lower = edges;
  const scale = lower ? <f64>bins / (greatest - first) : 1;
  widenCells(slot, slabCells(slab), doubles);
  for (let at = doubles; at < end; at += 8) {
    const value = load<f64>(at);
    if (!isFinite(value)) continue;
    let bin = min(<u32>(<i32>((value - first) * scale)), lastBin);
    if (lower) {
      while (bin > 0 && value < load<f64>(lower + 8 * bin)) bin--;
      while (bin < lastBin && value >= load<f64>(lower + 8 * bin, 8)) bin++;
    }
    setU32(counts, bin, u32At(counts, bin) + 1);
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
