// Listed pixels as the items of a tree of boxes. A pixel is its z, y, x and a fourth word.
import { TASK_LEAVES, TASK_PAIRS } from "../../boxes/kernels/layout";
import { endOfLeaves, setBox } from "../../boxes/kernels/nodes";
import { leaves } from "../../boxes/kernels/uniforms";
import { setU32, u32At } from "../../cpu/kernels/access";
import { LEAF_CELLS } from "./layout";
import { codeTables, listed, listedHeight, listedWidth, listsBalls, pixelPairs } from "./uniforms";
import { pointCount, points } from "./uniforms";

// @inline
function endOfPairs(task: u32): u32 {
  return min((task + 1) * TASK_PAIRS, pointCount);
}

/** A pixel's z, y, x and Morton code. */
// @inline
function pointOf(cell: u32): v128 {
  const line = cell / listedWidth;
  const z = line / listedHeight;
  const y = line - z * listedHeight;
  const x = cell - line * listedWidth;
  const inSlice = u32At(codeTables, x) | u32At(codeTables, listedWidth + y);
  return i32x4(z, y, x, inSlice | u32At(codeTables, listedWidth + listedHeight + z));
}

/** Pairs each pixel's code with its place in the list. */
export function codePixels(task: u32): void {
  for (let place = task * TASK_PAIRS; place < endOfPairs(task); place++) {
    const cell = u32At(listed, 2 * place + u32(!listsBalls));
    setU32(pixelPairs, 2 * place, i32x4.extract_lane(pointOf(cell), 3));
    setU32(pixelPairs, 2 * place + 1, place);
  }
}

/** Puts each surface pixel's key and index in place of its pair. */
export function keyPixels(task: u32): void {
  for (let at = task * TASK_PAIRS; at < endOfPairs(task); at++) {
    store<u64>(pixelPairs + 8 * at, load<u64>(listed + 8 * u32At(pixelPairs, 2 * at + 1)));
  }
}

export function placePixels(task: u32): void {
  for (let at = task * TASK_PAIRS; at < endOfPairs(task); at++) {
    const item = u32At(pixelPairs, 2 * at + 1);
    v128.store(points + 16 * at, pointOf(listsBalls ? u32At(listed, 2 * item) : item));
    if (listsBalls) setU32(points, 4 * at + 3, u32At(listed, 2 * item + 1));
  }
}

/** The leaf of the tree of boxes. A box bounds all four words of its pixels. */
export function boundPixels(task: u32): void {
  for (let leaf = task * TASK_LEAVES; leaf < endOfLeaves(task); leaf++) {
    let low = i32x4.splat(i32.MAX_VALUE);
    let high = i32x4.splat(0);
    for (let at = leaf * LEAF_CELLS; at < min((leaf + 1) * LEAF_CELLS, pointCount); at++) {
      low = i32x4.min_u(low, v128.load(points + 16 * at));
      high = i32x4.max_u(high, v128.load(points + 16 * at));
    }
    setBox(leaves + leaf, low, high);
  }
}
