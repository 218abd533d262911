// Multiplication by powers of ten. The table holds the leading 128 bits of each, rounded up.
import { LEAST_POWER, POWERS_AT } from "./layout";

/** The high half of a 128-bit product. */
// @inline
function multiplyHigh(a: u64, b: u64): u64 {
  const aLow = <u64>(<u32>a);
  const bLow = <u64>(<u32>b);
  const first = (a >> 32) * bLow + ((aLow * bLow) >> 32);
  const second = aLow * (b >> 32) + <u64>(<u32>first);
  return (a >> 32) * (b >> 32) + (first >> 32) + (second >> 32);
}

/** The floor of log2(10^power). */
// @inline
export function binaryExponentOf(power: i32): i32 {
  return (power * 1741647) >> 19;
}

/**
 * Returns `factor` × 10^power / 2^(binaryExponentOf(power) + 1), rounded to odd: the lowest bit is set
 * if a fraction was cut off, so that comparisons with even numbers are exact.
 */
// @inline
export function timesPowerOfTen(factor: u64, power: i32): u64 {
  const entry = POWERS_AT + ((<usize>(power - LEAST_POWER)) << 4);
  const high = load<u64>(entry, 8);
  const carried = multiplyHigh(load<u64>(entry), factor);
  const fraction = high * factor + carried;
  return (multiplyHigh(high, factor) + u64(fraction < carried)) | u64(fraction > 1);
}
