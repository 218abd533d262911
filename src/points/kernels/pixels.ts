// Interpolates the pixels of a map. A task's slot has the queries of one patch, and then a band of
// the map. `queries` is 0, so a query's position follows from its address.
import { u32At } from "../../cpu/kernels/access";
import { groupIn } from "./group";
import { BAND_COLUMNS, BAND_ROWS, PATCH_BYTES, POINT_BYTES } from "./layout";
import { searchGroup } from "./nearest";
import { queryAt } from "./records";
import { height, isWideMap, lattice, patchColumns, patchRows, spans } from "./uniforms";
import { takesAll, width } from "./uniforms";

/** Computes the host's `centreOf`. */
// @inline
function centreOf(axis: usize, pixel: u32): f64 {
  return (load<f64>(axis) + f64(pixel)) * load<f64>(axis, 8) + load<f64>(axis, 16);
}

// @inline
function isWanted(band: usize, place: u32, column: u32, row: u32): bool {
  const value = isWideMap ? load<f64>(band + 8 * place) : f64(load<f32>(band + 4 * place));
  if (!isNaN(value)) return takesAll;
  return column >= u32At(spans, 2 * row) && column < u32At(spans, 2 * row + 1);
}

export function fillPixels(task: u32, slot: usize, scratch: usize): void {
  const group = groupIn(scratch);
  const across = (width + BAND_COLUMNS - 1) / BAND_COLUMNS;
  const top = BAND_ROWS * (task / across);
  const left = BAND_COLUMNS * (task % across);
  const bottom = min(top + BAND_ROWS, height);
  const right = min(left + BAND_COLUMNS, width);
  const band = slot + PATCH_BYTES;
  const first = u32(slot / POINT_BYTES);
  for (let x = left; x < right; x += patchColumns) {
    for (let y = top; y < bottom; y += patchRows) {
      let end = first;
      for (let row = y; row < min(y + patchRows, bottom); row++) {
        for (let column = x; column < min(x + patchColumns, right); column++) {
          const place = (row - top) * BAND_COLUMNS + column - left;
          if (!isWanted(band, place, column, row)) continue;
          const query = queryAt(end++);
          query.x = centreOf(lattice, column);
          query.y = centreOf(lattice + 24, row);
          query.z = 0;
          query.index = place;
        }
      }
      if (end > first) searchGroup(group, first, end, band, first);
    }
  }
}
