// The passes of `passes.ts` in which a cell needs no neighbour. A task is a slab.
import { setU32 } from "../../cpu/kernels/access";
import { cells, packForeground, slabCells } from "../../cpu/kernels/pack";
import { ENTERED, GROUP_CELLS, SEED, WALL } from "./layout";
import {
  endOf,
  firstOf,
  firstOpen,
  fourAt,
  lacks,
  openIn,
  openWordOf,
  setFour,
} from "./neighbours";
import {
  clears,
  flag,
  floors,
  keeps,
  lifts,
  limit,
  links,
  unitDigits,
  unitScale,
  values,
} from "./uniforms";

export function flagCells(slab: u32, slot: usize, mask: usize): void {
  const first = firstOf(slab);
  const end = endOf(slab);
  const flags = i32x4.splat(flag);
  const lifted = i32x4.splat(lifts);
  const keepsOld = !clears;
  const array = links;
  packForeground(slot, slabCells(slab), mask);
  for (let group = first; group < end; group += GROUP_CELLS) {
    let open: u64 = 0;
    for (let cell = group, last = min(group + GROUP_CELLS, end); cell < last; cell += 4) {
      const bits = i32x4.splat((<u32>load<u8>(mask + ((cell - first) >> 3))) >> (cell & 4));
      const isFlagged = i32x4.eq(v128.and(bits, i32x4(1, 2, 4, 8)), i32x4(1, 2, 4, 8));
      let link = v128.and(flags, isFlagged);
      if (keepsOld)
        link = v128.or(link, v128.andnot(fourAt(array, cell), v128.and(lifted, isFlagged)));
      setFour(array, cell, link);
      open |= u64(!i32x4.all_true(v128.and(link, i32x4.splat(WALL)))) << ((cell - group) >> 2);
    }
    store<u64>(openWordOf(group), open);
  }
  for (let cell = end; cell & 3 && cell >= cells; cell++) setU32(links, cell, WALL);
}

export function startValues(slab: u32): void {
  for (let cell = firstOf(slab), end = endOf(slab); cell < end; cell += 4) {
    const link = fourAt(links, cell);
    const settled = floors ? fourAt(floors, cell) : i32x4.splat(0);
    const open = keeps ? fourAt(values, cell) : i32x4.splat(-1);
    setFour(
      values,
      cell,
      v128.and(v128.bitselect(open, settled, lacks(link, SEED | ENTERED)), lacks(link, WALL)),
    );
  }
}

export function seedUnreached(slab: u32): void {
  for (let group = firstOf(slab), end = endOf(slab); group < end; group += GROUP_CELLS) {
    for (let open = openIn(group); open != 0; open &= open - 1) {
      const cell = firstOpen(group, open);
      const isUnreached = i32x4.eq(fourAt(values, cell), i32x4.splat(-1));
      if (!v128.any_true(isUnreached)) continue;
      setFour(links, cell, v128.or(fourAt(links, cell), v128.and(isUnreached, i32x4.splat(SEED))));
      setFour(values, cell, v128.andnot(fourAt(values, cell), isUnreached));
    }
  }
}

export function markSeeds(slab: u32): void {
  for (let cell = firstOf(slab), end = endOf(slab); cell < end; cell += 4) {
    const isSeed = i32x4.eq(
      v128.and(fourAt(links, cell), i32x4.splat(SEED | WALL)),
      i32x4.splat(SEED),
    );
    const mark = keeps ? fourAt(values, cell) : i32x4.add(i32x4.splat(cell), i32x4(1, 2, 3, 4));
    setFour(values, cell, v128.and(mark, isSeed));
  }
}

/** Writes the index of each pixel's seed. One without a seed gets its own if it `keeps` its value, or else none. */
export function pointToSeeds(slab: u32, slot: usize): void {
  for (let cell = firstOf(slab), end = endOf(slab); cell < end; cell += 4, slot += 16) {
    const marks = fourAt(values, cell);
    const isOwn = keeps ? i32x4.eq(marks, i32x4.splat(0)) : i32x4.splat(0);
    const own = i32x4.add(i32x4.splat(cell), i32x4(0, 1, 2, 3));
    v128.store(slot, v128.bitselect(own, i32x4.sub(marks, i32x4.splat(1)), isOwn));
  }
}

export function measureLengths(slab: u32): void {
  const scale = f64x2.splat(unitScale);
  for (let cell = firstOf(slab), end = endOf(slab); cell < end; cell += 4) {
    const lengths = fourAt(values, cell);
    const digits = f32x4.mul(f32x4.convert_i32x4_u(lengths), f32x4.splat(unitDigits));
    const first = f32x4.demote_f64x2_zero(f64x2.mul(f64x2.promote_low_f32x4(digits), scale));
    const others = f64x2.promote_low_f32x4(v128.shuffle<i64>(digits, digits, 1, 1));
    const scaled = v128.shuffle<i64>(
      first,
      f32x4.demote_f64x2_zero(f64x2.mul(others, scale)),
      0,
      2,
    );
    const isReached = v128.and(
      lacks(fourAt(links, cell), WALL),
      i32x4.ne(lengths, i32x4.splat(-1)),
    );
    setFour(values, cell, v128.bitselect(scaled, f32x4.splat(Infinity), isReached));
  }
}

/** Sets the slot's first word if a reached value is `limit` or more. */
export function findReach(slab: u32, slot: usize): void {
  let found = i32x4.splat(0);
  for (let cell = firstOf(slab), end = endOf(slab); cell < end; cell += 4) {
    found = v128.or(
      found,
      i32x4.gt_u(i32x4.add(fourAt(values, cell), i32x4.splat(1)), i32x4.splat(limit)),
    );
  }
  store<u32>(slot, u32(v128.any_true(found)));
}
