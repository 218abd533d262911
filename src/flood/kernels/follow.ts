import { setU32, u32At } from "../../cpu/kernels/access";
import { DIRECTIONS } from "./layout";
import { endOf, firstOf, neighbourOf } from "./neighbours";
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
export function followLinks(slab: u32): void {
  for (let first = firstOf(slab), end = endOf(slab); first < end; first++) {
    if (!(u32At(links, first) & DIRECTIONS) || u32At(values, first) != 0) continue;
    let last = parentOf(first);
    while (u32At(values, last) == 0) last = parentOf(last);
    const value = u32At(values, last);
    for (let cell = first; cell != last; cell = parentOf(cell)) setU32(values, cell, value);
  }
}
