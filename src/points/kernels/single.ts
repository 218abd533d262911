// Searches for a single query, which starts `scratch`. Both functions return the true count, and
// write the whole list only if that is at most `room`.
import { setU32, u32At } from "../../cpu/kernels/access";
import { searchBox } from "./boxes";
import { foundAt, sort } from "./found";
import { laneSum } from "./group";
import { SINGLE_LIST, SINGLE_STACK } from "./layout";
import { nodeAt, Point, pointAt, squaredBetween, squaredToPoint } from "./records";

/** Leaves `count` indices at `SINGLE_LIST`, and after them as many f32 distances. */
export function listWithin(reach: f64, sorts: bool, room: u32, scratch: usize): u32 {
  const query = changetype<Point>(scratch);
  const stack = scratch + SINGLE_STACK;
  const indices = scratch + SINGLE_LIST;
  const list = indices + 8 * room;
  const limit = reach * reach;
  let count: u32 = 0;
  setU32(stack, 0, 0);
  for (let pending = u32(nodeAt(0).end > 0); pending > 0;) {
    const node = nodeAt(u32At(stack, --pending));
    const child = node.child;
    if (child) {
      setU32(stack, pending, child);
      pending += u32(squaredToPoint(nodeAt(child), query) <= limit);
      setU32(stack, pending, child + 1);
      pending += u32(squaredToPoint(nodeAt(child + 1), query) <= limit);
      continue;
    }
    for (let position = node.start; position < node.end; position++) {
      const found = foundAt(list, min(count, room));
      found.squared = squaredBetween(pointAt(position), query);
      found.index = pointAt(position).index;
      count += u32(found.squared <= limit);
    }
  }
  if (count > room) return count;
  if (sorts) sort(list, count, stack);
  for (let place: u32 = 0; place < count; place++) {
    setU32(indices, place, foundAt(list, place).index);
    store<f32>(indices + 4 * (count + place), f32(sqrt(foundAt(list, place).squared)));
  }
  return count;
}

/** Leaves the indices in order at `SINGLE_LIST`. */
export function listInBox(room: u32, scratch: usize): u32 {
  const indices = scratch + SINGLE_LIST;
  const count = searchBox(scratch, indices, room, scratch + SINGLE_STACK);
  if (count <= room) sortIndices(indices, count, indices + 8 * room, scratch + SINGLE_STACK);
  return count;
}

/**
 * Up to this many items, ranking each by counting the lower ones is faster than any sort that
 * branches.
 */
const RANKED: u32 = 96;

function sortIndices(indices: usize, count: u32, list: usize, sortRoom: usize): void {
  if (count > RANKED) {
    for (let place: u32 = 0; place < count; place++) {
      foundAt(list, place).index = u32At(indices, place);
      foundAt(list, place).squared = f64(u32At(indices, place));
    }
    sort(list, count, sortRoom);
    for (let place: u32 = 0; place < count; place++)
      setU32(indices, place, foundAt(list, place).index);
    return;
  }
  for (let at: u32 = 0; at < 4 * count; at += 16) v128.store(list + at, v128.load(indices + at));
  v128.store(list + 4 * count, i32x4.splat(i32.MAX_VALUE));
  for (let place: u32 = 0; place < count; place++) {
    const own = v128.load32_splat(list + 4 * place);
    let ranks = i32x4.splat(0);
    for (let at = list; at < list + 4 * count; at += 16)
      ranks = i32x4.sub(ranks, i32x4.lt_s(v128.load(at), own));
    setU32(indices, laneSum(ranks), u32At(list, place));
  }
}
