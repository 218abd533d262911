import { CellType } from "../../cpu/kernels/cell-type";
import { cellType } from "../../cpu/kernels/pack";

/** The float64 nearest to a value of the grid's type. */
// @inline
export function valueAt(array: usize, index: u32): f64 {
  switch (cellType) {
    case CellType.Int8:
      return f64(load<i8>(array + index));
    case CellType.Uint8:
      return f64(load<u8>(array + index));
    case CellType.Int16:
      return f64(load<i16>(array + 2 * index));
    case CellType.Uint16:
      return f64(load<u16>(array + 2 * index));
    case CellType.Int32:
      return f64(load<i32>(array + 4 * index));
    case CellType.Uint32:
      return f64(load<u32>(array + 4 * index));
    case CellType.Int64:
      return f64(load<i64>(array + 8 * index));
    case CellType.Uint64:
      return f64(load<u64>(array + 8 * index));
    case CellType.Float32:
      return f64(load<f32>(array + 4 * index));
    default:
      return load<f64>(array + 8 * index);
  }
}
