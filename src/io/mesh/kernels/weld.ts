// Finds the equal corners of triangles by a hash table that all threads fill. An entry ends up with
// the first of its corners, so the result does not depend on the order of the tasks.
import { copyBytes, setU32, u32At } from "../../../cpu/kernels/access";
import { TASK_ITEMS } from "./layout";
import {
  areDoubles,
  indices,
  positions,
  table,
  tableWords,
  taskVertices,
  vertexCount,
} from "./uniforms";
import { coordinateOf } from "./vertices";

const NONE = u32.MAX_VALUE;
/** An odd number near 2⁶⁴ over the golden ratio. */
const SPREADER: u64 = (u64(0x9e3779b9) << 32) | 0x7f4a7c15;

/** Adding 0 gives both zeros one pattern. */
// @inline
function mixedWith(hash: u64, coordinate: f64): u64 {
  const product = (hash ^ reinterpret<u64>(coordinate + 0)) * SPREADER;
  return product ^ (product >> 32);
}

// @inline
function endOf(task: u32): u32 {
  return min((task + 1) * TASK_ITEMS, vertexCount);
}

export function clearTable(task: u32): void {
  const end = min((task + 1) * TASK_ITEMS, tableWords);
  for (let place = task * TASK_ITEMS; place < end; place++) setU32(table, place, NONE);
}

/** Writes each corner's place in the table to `indices`. The task's word gets 1 if a corner is not finite. */
export function enterCorners(task: u32): void {
  setU32(taskVertices, task, 1);
  for (let corner = task * TASK_ITEMS; corner < endOf(task); corner++) {
    const x = coordinateOf(corner, 0);
    const y = coordinateOf(corner, 1);
    const z = coordinateOf(corner, 2);
    if (0 * x + 0 * y + 0 * z != 0) return;
    let place = u32(mixedWith(mixedWith(mixedWith(mixedWith(0, x), y), z), 0)) & (tableWords - 1);
    while (true) {
      const held = atomic.load<u32>(table + 4 * place);
      if (
        held != NONE &&
        (coordinateOf(held, 0) != x || coordinateOf(held, 1) != y || coordinateOf(held, 2) != z)
      ) {
        place = (place + 1) & (tableWords - 1);
      } else if (held < corner || atomic.cmpxchg<u32>(table + 4 * place, held, corner) == held) {
        break;
      }
    }
    setU32(indices, corner, place);
  }
  setU32(taskVertices, task, 0);
}

/** Replaces each place by the first corner that has it. The task's word gets its number of those. */
export function findFirstCorners(task: u32): void {
  let count: u32 = 0;
  for (let corner = task * TASK_ITEMS; corner < endOf(task); corner++) {
    const first = u32At(table, u32At(indices, corner));
    setU32(indices, corner, first);
    count += u32(first == corner);
  }
  setU32(taskVertices, task, count);
}

/** The task's word is now its first vertex. Leaves its vertices in the slot, and their numbers in the table, by corner. */
export function numberVertices(task: u32, slot: usize): void {
  const bytes: usize = areDoubles ? 24 : 12;
  let vertex = u32At(taskVertices, task);
  for (let corner = task * TASK_ITEMS; corner < endOf(task); corner++) {
    if (u32At(indices, corner) != corner) continue;
    setU32(table, corner, vertex++);
    copyBytes(slot, positions + bytes * corner, bytes);
    slot += bytes;
  }
}

/** Leaves each corner's vertex in the slot. */
export function indexCorners(task: u32, slot: usize): void {
  for (let corner = task * TASK_ITEMS; corner < endOf(task); corner++, slot += 4)
    store<u32>(slot, u32At(table, u32At(indices, corner)));
}
