/** In the order of `ARRAY_TYPES` in `core/dtype.ts`. */
export const enum CellType {
  Int8,
  Uint8,
  Int16,
  Uint16,
  Int32,
  Uint32,
  Int64,
  Uint64,
  Float32,
  Float64,
}
