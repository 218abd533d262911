// Prepares an open mesh for telling its sides. It is work on a graph, which both engines leave to one thread.
import { setU32, u32At } from "../../cpu/kernels/access";
import { cornerOf, hashOf, lengthOf, mixed, normalOf } from "./lattice";
import { triangleCount, turns } from "./uniforms";
import { NONE } from "./walk";

/** Side `3 position + corner` of a triangle leads from that corner to the next. */
// @inline
export function startOf(side: u32): v128 {
  return cornerOf(side / 3, side % 3);
}

// @inline
export function endOf(side: u32): v128 {
  return cornerOf(side / 3, (side + 1) % 3);
}

// @inline
export function areEqual(a: v128, b: v128): bool {
  return !v128.any_true(v128.xor(a, b));
}

/** Returns the first side of the same edge. A side is its own mate if more than two triangles share that. */
function addSide(side: u32, mates: usize, table: usize, mask: u32): u32 {
  const start = startOf(side);
  const end = endOf(side);
  let place = u32(mixed(hashOf(start) + hashOf(end))) & mask;
  for (; u32At(table, place) != NONE; place = (place + 1) & mask) {
    const first = u32At(table, place);
    const isAlike = areEqual(startOf(first), start) && areEqual(endOf(first), end);
    if (!isAlike && !(areEqual(startOf(first), end) && areEqual(endOf(first), start))) continue;
    const second = u32At(mates, first);
    if (second == NONE) setU32(mates, side, first);
    else setU32(mates, second, second);
    setU32(mates, first, second == NONE ? side : first);
    return first;
  }
  setU32(table, place, side);
  return side;
}

// @inline
export function turnOf(position: u32): f32 {
  return load<f32>(turns + 4 * position);
}

// @inline
export function areaVectorOf(position: u32): v128 {
  return normalOf(cornerOf(position, 0), cornerOf(position, 1), cornerOf(position, 2));
}

/** Turns the triangles that edges join to `seed` alike, and then as most of their area faces. */
function turnPiece(seed: u32, mates: usize, queue: usize): void {
  let count: u32 = 1;
  let area: f64 = 0;
  setU32(queue, 0, seed);
  store<f32>(turns + 4 * seed, 1);
  for (let next: u32 = 0; next < count; next++) {
    const position = u32At(queue, next);
    const turn = turnOf(position);
    area += f64(turn * lengthOf(areaVectorOf(position)));
    for (let side = 3 * position; side < 3 * position + 3; side++) {
      const mate = u32At(mates, side);
      if (mate == NONE || turnOf(mate / 3) != 0) continue;
      store<f32>(turns + 4 * (mate / 3), areEqual(startOf(side), startOf(mate)) ? -turn : turn);
      setU32(queue, count++, mate / 3);
    }
  }
  for (let at: u32 = 0; at < count && area < 0; at++) {
    store<f32>(turns + 4 * u32At(queue, at), -turnOf(u32At(queue, at)));
  }
}

/** Lists the edges whose turned triangles do not cancel, as `rim.ts` takes them. Returns their number. */
function listRim(firsts: usize, balances: usize, edges: usize): u32 {
  memory.fill(balances, 0, 12 * triangleCount);
  for (let side: u32 = 0; side < 3 * triangleCount; side++) {
    const first = u32At(firsts, side);
    if (first == NONE) continue;
    const turn = i32(turnOf(side / 3));
    setU32(
      balances,
      first,
      u32At(balances, first) + (areEqual(startOf(side), startOf(first)) ? turn : -turn),
    );
  }
  let count: u32 = 0;
  for (let side: u32 = 0; side < 3 * triangleCount; side++) {
    const balance = i32(u32At(balances, side));
    for (let left = abs(balance); left > 0; left--)
      setU32(edges, count++, 2 * side + u32(balance < 0));
  }
  return count;
}

/**
 * `table` has a power of two of words, more than there are sides, and then two words for each side. The edges
 * of the rim are left at its start, and their number is returned.
 */
export function turnPieces(table: usize, tableWords: u32): u32 {
  const mates = table + 4 * tableWords;
  const firsts = mates + 12 * triangleCount;
  memory.fill(table, 0xff, 4 * tableWords + 24 * triangleCount);
  memory.fill(turns, 0, 4 * triangleCount);
  for (let position: u32 = 0; position < triangleCount; position++) {
    const a = cornerOf(position, 0);
    const b = cornerOf(position, 1);
    const c = cornerOf(position, 2);
    if (areEqual(a, b) || areEqual(b, c) || areEqual(c, a)) continue;
    for (let side = 3 * position; side < 3 * position + 3; side++) {
      setU32(firsts, side, addSide(side, mates, table, tableWords - 1));
    }
  }
  for (let seed: u32 = 0; seed < triangleCount; seed++) {
    if (turnOf(seed) == 0) turnPiece(seed, mates, table);
  }
  return listRim(firsts, mates, table);
}
