import { setU32, u32At } from "../../cpu/kernels/access";
import { widenCells } from "../../cpu/kernels/doubles";
import { SLAB_CELLS } from "../../cpu/kernels/layout";
import { cellShift, slabCells } from "../../cpu/kernels/pack";
import { WORDS_PER_STEP_BIN } from "./layout";
import { bins, binShift, edges, firstStep, greatest, least } from "./uniforms";
import { stepScale, valueScale } from "./uniforms";

/** Adds a slab's finite cells to the counts that follow them in the slot. */
export function countBins(slab: u32, slot: usize, doubles: usize): void {
  const counts = slot + (SLAB_CELLS << cellShift);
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
