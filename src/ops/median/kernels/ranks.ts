// Replaces wide keys by their ranks among a tile's distinct keys, so that a histogram can count them.
import { setU32, u32At } from "../../../cpu/kernels/access";
import { greatestKey } from "./keys";

// @inline
function digitOf<T>(key: T, byte: u32): u32 {
  return u32((key ^ ~greatestKey<T>()) >> (<T>(8 * byte))) & 255;
}

/** One pass of a radix sort of keys with their places. `counts` holds 256 words. */
function sortByDigit<T>(from: usize, to: usize, count: u32, byte: u32, counts: usize): void {
  const size = sizeof<T>() + 4;
  const end = from + count * size;
  memory.fill(counts, 0, 1024);
  for (let at = from; at < end; at += size) {
    const digit = digitOf<T>(load<T>(at), byte);
    setU32(counts, digit, u32At(counts, digit) + <u32>size);
  }
  for (let digit: u32 = 0; digit < 256; digit++) {
    const bytes = u32At(counts, digit);
    setU32(counts, digit, <u32>to);
    to += bytes;
  }
  for (let at = from; at < end; at += size) {
    const key = load<T>(at);
    const target = u32At(counts, digitOf<T>(key, byte));
    setU32(counts, digitOf<T>(key, byte), target + <u32>size);
    store<T>(target, key);
    store<u32>(target, load<u32>(at, sizeof<T>()), sizeof<T>());
  }
}

/**
 * Writes a rank over the first word of each key, and the distinct keys in order at `scratch`, and
 * returns how many those are. It needs room for all keys twice, each with a word, and 1 KiB.
 */
export function rankKeys<T>(keys: usize, count: u32, scratch: usize): u32 {
  const size = sizeof<T>() + 4;
  const counts = scratch + 2 * count * size;
  let from = scratch;
  let to = scratch + count * size;
  let differing: T = 0;
  for (let at: u32 = 0; at < count; at++) {
    const key = load<T>(keys + at * sizeof<T>());
    differing |= key ^ load<T>(keys);
    store<T>(from + at * size, key);
    store<u32>(from + at * size, at, sizeof<T>());
  }
  for (let byte: u32 = 0; byte < <u32>sizeof<T>(); byte++) {
    if (digitOf<T>(differing, byte) == digitOf<T>(0, byte)) continue;
    sortByDigit<T>(from, to, count, byte, counts);
    const sorted = to;
    to = from;
    from = sorted;
  }
  let distinct: u32 = 0;
  let last: T = 0;
  for (const end = from + count * size; from < end; from += size) {
    const key = load<T>(from);
    const place = load<u32>(from, sizeof<T>());
    if (distinct == 0 || key != last) store<T>(scratch + distinct++ * sizeof<T>(), key);
    last = key;
    store<u32>(keys + place * sizeof<T>(), distinct - 1);
  }
  return distinct;
}
