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

/** For ranges that do not overlap. On shared memory, `memory.copy` moves only a word or a byte at a time. */
// @inline
export function copyBytes(to: usize, from: usize, bytes: usize): void {
  if (bytes < 16) {
    for (let at: usize = 0; at < bytes; at++) store<u8>(to + at, load<u8>(from + at));
    return;
  }
  const last = bytes - 16;
  for (let at: usize = 0; at < last; at += 16) v128.store(to + at, v128.load(from + at));
  v128.store(to + last, v128.load(from + last));
}
