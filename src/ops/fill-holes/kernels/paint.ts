import { u32At } from "../../../cpu/kernels/access";
import { SLAB_CELLS } from "../../../cpu/kernels/layout";
import { cells, fillings, numbers, valueBytes } from "./uniforms";

function paintAs<T>(values: usize, count: u32): void {
  const pieces = values + SLAB_CELLS * sizeof<T>();
  for (let pixel: u32 = 0; pixel < count; pixel++, values += sizeof<T>()) {
    const number = u32At(numbers, u32At(pieces, pixel));
    if (number) store<T>(values, load<T>(fillings + (number - 1) * sizeof<T>()));
  }
}

/** The slot holds a slab of the grid and then one of the pieces. Writes each hole's filling over the grid. */
export function paintFillings(slab: u32, slot: usize): void {
  const count = min(SLAB_CELLS, cells - slab * SLAB_CELLS);
  if (valueBytes == 1) paintAs<u8>(slot, count);
  else if (valueBytes == 2) paintAs<u16>(slot, count);
  else if (valueBytes == 4) paintAs<u32>(slot, count);
  else paintAs<u64>(slot, count);
}
