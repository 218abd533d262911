// One digit of a stable radix sort of (key, value) pairs. Each task has its own row of `digitPlaces`.
import { setU32, u32At } from "../../cpu/kernels/access";
import { DIGIT_BITS, TASK_PAIRS } from "./layout";
import { digitPlaces, digitShift, pairCount, sortedPairs, unsortedPairs } from "./uniforms";

const DIGITS: u32 = 1 << DIGIT_BITS;

export function countDigits(task: u32): void {
  const counts = digitPlaces + 4 * DIGITS * task;
  const shift = digitShift;
  memory.fill(counts, 0, 4 * DIGITS);
  const end = unsortedPairs + 8 * min((task + 1) * TASK_PAIRS, pairCount);
  for (let at = unsortedPairs + 8 * task * TASK_PAIRS; at < end; at += 8) {
    const digit = (load<u32>(at) >> shift) & (DIGITS - 1);
    setU32(counts, digit, u32At(counts, digit) + 1);
  }
}

/** Turns the counts into places. Returns false if all pairs have one digit, and so need not move. */
export function placeDigits(tasks: u32): bool {
  let place: u32 = 0;
  for (let digit: u32 = 0; digit < DIGITS; digit++) {
    const first = place;
    for (let at = digit; at < tasks * DIGITS; at += DIGITS) {
      const count = u32At(digitPlaces, at);
      setU32(digitPlaces, at, place);
      place += count;
    }
    if (place - first == pairCount) return false;
  }
  return true;
}

export function movePairs(task: u32): void {
  const places = digitPlaces + 4 * DIGITS * task;
  const shift = digitShift;
  const to = sortedPairs;
  const end = unsortedPairs + 8 * min((task + 1) * TASK_PAIRS, pairCount);
  for (let at = unsortedPairs + 8 * task * TASK_PAIRS; at < end; at += 8) {
    const pair = load<u64>(at);
    const digit = (u32(pair) >> shift) & (DIGITS - 1);
    const place = u32At(places, digit);
    setU32(places, digit, place + 1);
    store<u64>(to + 8 * place, pair);
  }
}
