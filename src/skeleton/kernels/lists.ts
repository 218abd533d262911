// Lists pixels by their indices in C order.
import { SLAB_CELLS } from "../../cpu/kernels/layout";
import { packForeground, slabCells } from "../../cpu/kernels/pack";
import { rowAt } from "./levels";
import { depth, height, listed, rowBytes, width } from "./uniforms";

/** Writes `first` plus the place of each set bit, and returns the end of the list. */
// @inline
function listBits(from: usize, words: u32, first: u32, to: usize): usize {
  for (let word: u32 = 0; word < words; word++) {
    for (let bits = load<u64>(from + 8 * word); bits != 0; bits &= bits - 1, to += 4) {
      store<u32>(to, first + 64 * word + <u32>ctz(bits));
    }
  }
  return to;
}

/** The slot holds a slab of pixels, and gets the count of its foreground and then the list. */
export function listForeground(slab: u32, slot: usize, bits: usize): void {
  const count = slabCells(slab);
  packForeground(slot, count, bits);
  const end = listBits(bits, (count + 63) >> 6, slab * SLAB_CELLS, slot + 4);
  store<u32>(slot, <u32>(end - slot) / 4 - 1);
}

export function countRemaining(): u32 {
  let count: u32 = 0;
  const end = rowAt(depth - 1, height);
  for (let at = rowAt(0, 0); at < end; at += 8) count += <u32>popcnt(load<u64>(at));
  return count;
}

export function listRemaining(): void {
  let to = listed;
  for (let row: u32 = 0; row < depth * height; row++) {
    to = listBits(rowAt(row / height, row % height), rowBytes / 8, row * width, to);
  }
}
