// Dijkstra's search over a map of tolls, as `../tolls.ts` defines it.
import { setU32, u32At } from "../../cpu/kernels/access";
import { SATURATED } from "./layout";
import { costs, heap, heapCapacity, mapPixels, rowOffsets, searchRows } from "./uniforms";
import { stepWeights, target, tolls } from "./uniforms";

/** A task ends after this many pixels, so that the calling thread can yield to the event loop. */
const POPS_PER_TASK = 1 << 16;

// The heap's first word is its count. Entries follow from place 1, each a cost above a pixel's index.
// @inline
function entryAt(place: u32): u64 {
  return load<u64>(heap + 8 * place);
}

// @inline
function rise(gap: u32, entry: u64): void {
  for (; gap > 1 && entry < entryAt(gap >> 1); gap >>= 1)
    store<u64>(heap + 8 * gap, entryAt(gap >> 1));
  store<u64>(heap + 8 * gap, entry);
}

/** Takes the least of `count` entries. The gap sinks to the bottom, from where the last entry seldom rises far. */
// @inline
function pop(count: u32): u64 {
  const least = entryAt(1);
  let gap: u32 = 1;
  for (let child: u32 = 2; child < count; gap = child, child *= 2) {
    child += u32(entryAt(child + 1) < entryAt(child));
    store<u64>(heap + 8 * gap, entryAt(child));
  }
  rise(gap, entryAt(count));
  return least;
}

/** A wall gets the cost 0, so that no offer is below it. */
export function resetCosts(): void {
  for (let at: u32 = 0; at < 4 * mapPixels; at += 16)
    v128.store(costs + at, i32x4.ne(v128.load(tolls + at), i32x4.splat(0)));
}

/** Goes on with the search. It pauses if the heap is nearly full, and empties it at the target. */
export function settlePixels(): void {
  let count = u32At(heap, 0);
  for (let left = POPS_PER_TASK; left > 0 && count > 0 && count + 27 < heapCapacity; left--) {
    const entry = pop(count--);
    const pixel = <u32>entry;
    const cost = <u32>(entry >> 32);
    if (pixel == target) count = 0;
    if (pixel == target || cost > u32At(costs, pixel)) continue;
    const toll = i32x4.splat(u32At(tolls, pixel));
    const own = i32x4.splat(cost);
    let lower: u32 = 0;
    for (let row: u32 = 0; row < searchRows; row++) {
      const first = 4 * (pixel + u32At(rowOffsets, row));
      const sum = i32x4.add(toll, v128.load(tolls + first));
      const weighed = i32x4.shr_u(i32x4.mul(sum, v128.load(stepWeights + 12 * row)), 11);
      const added = i32x4.min_u(i32x4.add(weighed, i32x4.splat(1)), i32x4.splat(SATURATED - cost));
      const isLower = i32x4.lt_u(i32x4.add(own, added), v128.load(costs + first));
      lower |= (i32x4.bitmask(isLower) & 7) << (3 * row);
    }
    for (; lower != 0; lower &= lower - 1) {
      const direction = ctz(lower);
      const other = pixel + u32At(rowOffsets, direction / 3) + (direction % 3);
      const weighed = (u32At(tolls, pixel) + u32At(tolls, other)) * u32At(stepWeights, direction);
      const offer = cost + min((weighed >> 11) + 1, SATURATED - cost);
      setU32(costs, other, offer);
      rise(++count, ((<u64>offer) << 32) | other);
    }
  }
  setU32(heap, 0, count);
}
