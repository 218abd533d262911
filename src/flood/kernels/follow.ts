import { setU32, u32At } from "../../cpu/kernels/access";
import { DIRECTIONS, GROUP_CELLS } from "./layout";
import { endOf, firstOf, firstOpen, fourAt, lacks, neighbourOf, openIn } from "./neighbours";
import { links, values } from "./uniforms";

// @inline
function parentOf(cell: u32): u32 {
  const link = u32At(links, cell);
  return neighbourOf(cell, link, ctz(link));
}

/**
 * Follows each cell's links to the first cell that has a value, and then again to copy that value
 * back, so that no path is searched twice. Threads that meet on a path write the same value.
 */
// @inline
function followFour(four: u32): void {
  const isDue = v128.andnot(
    i32x4.eq(fourAt(values, four), i32x4.splat(0)),
    lacks(fourAt(links, four), DIRECTIONS),
  );
  for (let due = i32x4.bitmask(isDue); due != 0; due &= due - 1) {
    const first = four + ctz(due);
    let last = parentOf(first);
    let value = u32At(values, last);
    while (value == 0) value = u32At(values, (last = parentOf(last)));
    for (let cell = first; cell != last; cell = parentOf(cell)) setU32(values, cell, value);
  }
}

export function followLinks(slab: u32): void {
  for (let group = firstOf(slab), end = endOf(slab); group < end; group += GROUP_CELLS) {
    for (let open = openIn(group); open != 0; open &= open - 1) followFour(firstOpen(group, open));
  }
}
