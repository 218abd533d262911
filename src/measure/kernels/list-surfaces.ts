// Lists the surface cells that `measure/surfaces.ts` describes.
import { u32At } from "../../cpu/kernels/access";
import { Box, isBlank, listPair, openBox, rowAt, rowPitch, slicePitch } from "./box";
import { NEAR_BLOCK_BITS } from "./layout";
import { firstBlank, height, nearBlocks, width } from "./uniforms";

// @inline
function differsAround(at: usize, apart: usize, keys: v128): v128 {
  return v128.or(i32x4.ne(v128.load(at - apart), keys), i32x4.ne(v128.load(at + apart), keys));
}

/** Flags the voxels that do not lie between two others of their key, in any of the 13 directions. */
// @inline
function cornersAt(box: Box, at: usize, keys: v128, flags: v128): v128 {
  const up = rowPitch(box);
  const back = slicePitch(box);
  flags = v128.and(v128.and(flags, differsAround(at, 4, keys)), differsAround(at, up, keys));
  flags = v128.and(flags, differsAround(at, back, keys));
  if (!v128.any_true(flags)) return flags;
  flags = v128.and(
    flags,
    v128.and(differsAround(at, up - 4, keys), differsAround(at, up + 4, keys)),
  );
  for (let row = back - up; row <= back + up; row += up) {
    for (let apart = row - 4; apart <= row + 4; apart += 4)
      flags = v128.and(flags, differsAround(at, apart, keys));
  }
  return flags;
}

// @inline
function surfacesAt(box: Box, at: usize, keys: v128, flags: v128): v128 {
  const inPlane = v128.or(differsAround(at, 4, keys), differsAround(at, rowPitch(box), keys));
  return v128.and(flags, v128.or(inPlane, differsAround(at, slicePitch(box), keys)));
}

export function listSurfaces(_: u32, slot: usize, scratch: usize): void {
  listCells(slot, scratch, false, 0);
}

export function listNearSurfaces(_: u32, slot: usize, scratch: usize): void {
  listCells(slot, scratch, false, nearBlocks);
}

// @inline
function blocksIn(cells: i32): i32 {
  return ((cells - 1) >> NEAR_BLOCK_BITS) + 1;
}

/** The voxels of a volume among which `measure/feret.ts` searches. */
export function listCorners(_: u32, slot: usize, scratch: usize): void {
  listCells(slot, scratch, true, 0);
}

/** Lists the key and the cell of each. */
// @inline
function listCells(slot: usize, scratch: usize, onlyCorners: bool, near: usize): void {
  if (isBlank(slot)) return;
  const box = openBox(slot, scratch);
  for (let line = 0; line < box.slices * box.rows; line++) {
    const row = rowAt(box, scratch, line / box.rows, line % box.rows);
    const z = box.z + line / box.rows;
    const y = box.y + (line % box.rows);
    const first = (z * height + y) * width + box.x;
    const blockRow = (z >> NEAR_BLOCK_BITS) * blocksIn(height) + (y >> NEAR_BLOCK_BITS);
    const flags = near + blockRow * blocksIn(width) + (box.x >> NEAR_BLOCK_BITS);
    for (let x = 0, columns = box.columns; x < columns; x += 4) {
      if (near && !load<u8>(flags + (x >> NEAR_BLOCK_BITS))) continue;
      const at = row + 4 * x;
      const keys = v128.load(at);
      const isLabelled = i32x4.ne(keys, i32x4.splat(firstBlank));
      if (!v128.any_true(isLabelled)) continue;
      let lanes = i32x4.bitmask(
        onlyCorners ? cornersAt(box, at, keys, isLabelled) : surfacesAt(box, at, keys, isLabelled),
      );
      for (lanes &= (1 << min(columns - x, 4)) - 1; lanes; lanes &= lanes - 1) {
        listPair(box, u32At(at, ctz(lanes)), first + x + ctz(lanes));
      }
    }
  }
}
