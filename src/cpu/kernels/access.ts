// Reads and writes the elements of arrays, which are given by address, and the lanes of vectors.

// @inline
export function u32At(array: usize, index: u32): u32 {
  return load<u32>(array + (index << 2));
}

// @inline
export function setU32(array: usize, index: u32, value: u32): void {
  store<u32>(array + (index << 2), value);
}

// @inline
export function low(pair: v128): f64 {
  return f64x2.extract_lane(pair, 0);
}

// @inline
export function high(pair: v128): f64 {
  return f64x2.extract_lane(pair, 1);
}
