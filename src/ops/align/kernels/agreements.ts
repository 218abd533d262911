// Two matches agree if they are as far apart in the source as in the target. Right matches all agree
// with each other, so those that share the most agreements are likely right together (Chen and others, 2022).
import { setU32, u32At } from "../../../cpu/kernels/access";
import { dot, fourAt, splatAt } from "./columns";
import { PARTNERS, TASK_ITEMS } from "./layout";
import { agreements, count, padded, radius, results } from "./uniforms";

/** Nearer matches agree under any pose. */
const LEAST_LENGTH: f32 = 3;

// @inline
function lengthsFrom(match: u32, other: u32, column: u32): v128 {
  const x = f32x4.sub(fourAt(column, other), splatAt(column, match));
  const y = f32x4.sub(fourAt(column + 1, other), splatAt(column + 1, match));
  const z = f32x4.sub(fourAt(column + 2, other), splatAt(column + 2, match));
  return f32x4.sqrt(dot(x, y, z, x, y, z));
}

// @inline
function agreeing(match: u32, other: u32): u32 {
  const lengths = lengthsFrom(match, other, 0);
  const gaps = f32x4.abs(f32x4.sub(lengths, lengthsFrom(match, other, 3)));
  return i32x4.bitmask(
    v128.and(f32x4.lt(gaps, f32x4.splat(radius)), f32x4.gt(lengths, f32x4.splat(LEAST_LENGTH))),
  );
}

export function findAgreements(task: u32): void {
  for (let match = task * TASK_ITEMS; match < min((task + 1) * TASK_ITEMS, count); match++) {
    for (let other: u32 = 0; other < padded; other += 8)
      store<u8>(
        agreements + ((match * padded + other) >> 3),
        agreeing(match, other) | (agreeing(match, other + 4) << 4),
      );
  }
}

/** The result has `PARTNERS` pairs of u32, best first: the number of shared agreements, and the match. */
export function findPartners(task: u32): void {
  const rowBytes = padded >> 3;
  for (let match = task * TASK_ITEMS; match < min((task + 1) * TASK_ITEMS, count); match++) {
    const own = agreements + match * rowBytes;
    const list = results + 8 * PARTNERS * match;
    memory.fill(list, 0, 8 * PARTNERS);
    for (let word: u32 = 0; word < rowBytes / 4; word++) {
      for (let bits = u32At(own, word); bits; bits &= bits - 1) {
        const other = 32 * word + ctz(bits);
        const row = agreements + other * rowBytes;
        let shared: u32 = 0;
        for (let at: u32 = 0; at < rowBytes; at += 8)
          shared += u32(popcnt(load<u64>(own + at) & load<u64>(row + at)));
        let place = PARTNERS - 1;
        if (shared <= u32At(list, 2 * place)) continue;
        for (; place > 0 && shared > u32At(list, 2 * place - 2); place--)
          store<u64>(list + 8 * place, load<u64>(list + 8 * place - 8));
        setU32(list, 2 * place, shared);
        setU32(list, 2 * place + 1, other);
      }
    }
  }
}
