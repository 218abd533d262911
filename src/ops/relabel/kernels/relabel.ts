import { CellType } from "../../../cpu/kernels/cell-type";
import { SLAB_CELLS } from "../../../cpu/kernels/layout";
import { cellShift, cellType, packForeground, slabCells } from "../../../cpu/kernels/pack";
import { lanesOfBits } from "../../../cpu/kernels/unpack";
import { GOLDEN, MIX, SLOT_WORDS } from "./layout";
import { dropped, drops, isMask, shift, table } from "./uniforms";

/** The address of the result of a value with these bits, or 0 if the table has none. */
// @inline
function findResult(key: u64, negativeZero: u64): usize {
  if (key == 0 || key == negativeZero) return table + 8;
  const hash = ((<u32>key) ^ (<u32>(key >> 32) * MIX)) * GOLDEN;
  let slot = table + 4 * SLOT_WORDS * (1 + (hash >> shift));
  while (load<u64>(slot) != key && load<u64>(slot) != 0) slot += 4 * SLOT_WORDS;
  return load<u64>(slot) == key ? slot + 8 : 0;
}

/** Labels come in runs, so the table is searched only where the value changes. */
function lookUp<T, Result>(values: usize, count: u32, results: usize): void {
  const signBit: u64 = 8 * sizeof<T>() - 1;
  const negativeZero: u64 = cellType >= CellType.Float32 ? u64(1) << signBit : 0;
  let last: T = 0;
  let found = table + 8;
  for (const end = values + count * sizeof<T>(); values < end; values += sizeof<T>()) {
    const value = load<T>(values);
    if (value != last) found = findResult(<u64>value, negativeZero);
    last = value;
    if (found) store<Result>(results, load<Result>(found));
    results += sizeof<Result>();
  }
}

function lookUpAs<T>(values: usize, count: u32, results: usize): void {
  if (isMask) lookUp<T, u8>(values, count, results);
  else lookUp<T, T>(values, count, results);
}

function writeMask(values: usize, count: u32, bits: usize, mask: usize): void {
  packForeground(values, count, bits);
  for (const end = mask + count; mask < end; mask += 16, bits += 2) {
    v128.store(mask, i8x16.abs(lanesOfBits<i8>(load<u16>(bits))));
  }
}

/** The slot has room for a slab's results, and then holds its values. */
export function relabelSlab(slab: u32, slot: usize, bits: usize): void {
  const count = slabCells(slab);
  const resultShift = isMask ? 0 : cellShift;
  const values = slot + (SLAB_CELLS << resultShift);
  if (drops) memory.fill(slot, <u8>dropped, count << resultShift);
  else if (isMask) writeMask(values, count, bits, slot);
  else memory.copy(slot, values, count << cellShift);
  if (!table) return;
  if (cellShift == 0) lookUpAs<u8>(values, count, slot);
  else if (cellShift == 1) lookUpAs<u16>(values, count, slot);
  else if (cellShift == 2) lookUpAs<u32>(values, count, slot);
  else lookUpAs<u64>(values, count, slot);
}
