// Turns runs back into words. A bit of `masks` is set for each word that starts a run.
import { u32At } from "../../kernels/access";
import { maskCount, masks, ranks, taskMasks, values } from "./uniforms";

export * from "./uniforms";

/** Lists the shuffles of four words for each way in which the last three may start runs. */
function listShuffles(shuffles: usize): void {
  for (let bits: u32 = 0; bits < 8; bits++) {
    const steps = i32x4(0, bits & 1, popcnt(bits & 3), popcnt(bits));
    const bytes = i32x4.add(i32x4.mul(steps, i32x4.splat(0x04040404)), i32x4.splat(0x03020100));
    v128.store(shuffles + 16 * bits, bytes);
  }
}

/** It reads up to three words past the last run. */
export function expandRuns(task: u32, slot: usize, shuffles: usize): void {
  listShuffles(shuffles);
  const end = min((task + 1) * taskMasks, maskCount);
  let run = values + 4 * u32At(ranks, task) - 4;
  for (let at = task * taskMasks; at < end; at++) {
    let mask = u32At(masks, at);
    const stop = slot + 128;
    if (mask == 0) {
      const words = v128.load32_splat(run);
      for (; slot < stop; slot += 32) {
        v128.store(slot, words);
        v128.store(slot, words, 16);
      }
    }
    for (; slot < stop; slot += 16, mask >>= 4) {
      const words = v128.load(run + 4 * (mask & 1));
      v128.store(slot, i8x16.swizzle(words, v128.load(shuffles + 8 * (mask & 14))));
      run += 4 * popcnt(mask & 15);
    }
  }
}
