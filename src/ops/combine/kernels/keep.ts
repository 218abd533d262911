import { SLAB_CELLS } from "../../../cpu/kernels/layout";
import { bitsAt, packForeground, slabCells } from "../../../cpu/kernels/pack";
import { lanesOfBits } from "../../../cpu/kernels/unpack";
import { valueBytes } from "./uniforms";

function keepAs<T>(values: usize, count: u32, bits: usize): void {
  for (let pixel: u32 = 0; pixel < count; pixel += 16 / sizeof<T>(), values += 16) {
    v128.store(values, v128.and(v128.load(values), lanesOfBits<T>(<u32>bitsAt(bits, pixel))));
  }
}

/** The slot holds a slab of values and then one of the mask. Clears the values outside its foreground. */
export function keepForeground(slab: u32, slot: usize, bits: usize): void {
  const count = slabCells(slab);
  packForeground(slot + SLAB_CELLS * valueBytes, count, bits);
  if (valueBytes == 1) keepAs<i8>(slot, count, bits);
  else if (valueBytes == 2) keepAs<i16>(slot, count, bits);
  else if (valueBytes == 4) keepAs<i32>(slot, count, bits);
  else keepAs<i64>(slot, count, bits);
}
