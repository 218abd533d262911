// Reads cells of any type as float64.
import { copyBytes } from "./access";
import { CellType } from "./cell-type";
import { cellType } from "./pack";

function widenAs<T>(from: usize, count: u32, to: usize): void {
  for (const end = to + 8 * count; to < end; to += 8, from += sizeof<T>()) {
    store<f64>(to, <f64>load<T>(from));
  }
}

function widenSingles(from: usize, count: u32, to: usize): void {
  for (const end = to + 8 * (count & ~1); to < end; to += 16, from += 8) {
    v128.store(to, f64x2.promote_low_f32x4(v128.load64_zero(from)));
  }
  widenAs<f32>(from, count & 1, to);
}

/** Writes the float64 nearest to each of `count` cells. */
export function widenCells(from: usize, count: u32, to: usize): void {
  if (cellType == CellType.Float32) widenSingles(from, count, to);
  else if (cellType == CellType.Uint16) widenAs<u16>(from, count, to);
  else if (cellType == CellType.Uint8) widenAs<u8>(from, count, to);
  else if (cellType == CellType.Int8) widenAs<i8>(from, count, to);
  else if (cellType == CellType.Int16) widenAs<i16>(from, count, to);
  else if (cellType == CellType.Int32) widenAs<i32>(from, count, to);
  else if (cellType == CellType.Uint32) widenAs<u32>(from, count, to);
  else if (cellType == CellType.Int64) widenAs<i64>(from, count, to);
  else if (cellType == CellType.Uint64) widenAs<u64>(from, count, to);
  else copyBytes(to, from, 8 * count);
}
