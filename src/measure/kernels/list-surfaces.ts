// Lists the surface cells that `measure/surfaces.ts` describes.
import { u32At } from "../../cpu/kernels/access";
import { isBlank, listPair, openBox, rowAt, rowPitch, slicePitch } from "./box";
import { firstBlank, height, width } from "./uniforms";

// @inline
function differsAround(at: usize, apart: usize, keys: v128): v128 {
  return v128.or(i32x4.ne(v128.load(at - apart), keys), i32x4.ne(v128.load(at + apart), keys));
}

/** Lists the key and the cell of each. */
export function listSurfaces(_: u32, slot: usize, scratch: usize): void {
  if (isBlank(slot)) return;
  const box = openBox(slot, scratch);
  for (let line = 0; line < box.slices * box.rows; line++) {
    const row = rowAt(box, scratch, line / box.rows, line % box.rows);
    const first = ((box.z + line / box.rows) * height + box.y + (line % box.rows)) * width + box.x;
    for (let x = 0, columns = box.columns; x < columns; x += 4) {
      const at = row + 4 * x;
      const keys = v128.load(at);
      const isLabelled = i32x4.ne(keys, i32x4.splat(firstBlank));
      if (!v128.any_true(isLabelled)) continue;
      const inPlane = v128.or(differsAround(at, 4, keys), differsAround(at, rowPitch(box), keys));
      const differs = v128.or(inPlane, differsAround(at, slicePitch(box), keys));
      let lanes = i32x4.bitmask(v128.and(differs, isLabelled));
      for (lanes &= (1 << min(columns - x, 4)) - 1; lanes; lanes &= lanes - 1) {
        listPair(box, u32At(at, ctz(lanes)), first + x + ctz(lanes));
      }
    }
  }
}
