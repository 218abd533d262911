import { u32At } from "../../../cpu/kernels/access";
import { filterByHistogram } from "./histogram";
import { flipKeys, holdsFloats, writeFloatKeys } from "./keys";
import { filterByNetwork } from "./network";
import { cellShift, keyBytes, margins, pitch, program, tileDepth, tileHeight } from "./uniforms";
import { width, windowDepth, windowHeight, windowWidth } from "./uniforms";

/** Writes the keys of a tile's rows, each between its margins, and returns whether there may be a NaN. */
function writeKeys<T, F>(rows: usize, keys: usize): bool {
  const rowBytes = width * sizeof<T>();
  const radius = windowWidth >> 1;
  let hasNan = false;
  for (
    let left = (tileDepth + windowDepth - 1) * (tileHeight + windowHeight - 1);
    left > 0;
    left--
  ) {
    const row = keys + radius * sizeof<T>();
    if (!holdsFloats()) flipKeys<T>(rows, rowBytes, row);
    else if (writeFloatKeys<T, F>(rows, rowBytes, row)) hasNan = true;
    for (let at: u32 = 0; at < 2 * radius; at++) {
      const to = keys + (at < radius ? at : width + at) * sizeof<T>();
      store<T>(to, load<T>(row + u32At(margins, at) * sizeof<T>()));
    }
    rows += rowBytes;
    keys += pitch;
  }
  return hasNan;
}

/** A network cannot leave NaN out, since the median's rank then differs from pixel to pixel. */
function filterAs<T, F>(slot: usize, keys: usize): void {
  const hasNan = writeKeys<T, F>(slot + tileDepth * tileHeight * width * sizeof<T>(), keys);
  if (program && !hasNan) filterByNetwork<T>(keys, slot, keys + keyBytes);
  else filterByHistogram<T>(keys, slot, keys + keyBytes, hasNan);
}

export function filterTile(_tile: u32, slot: usize, scratch: usize): void {
  if (cellShift == 0) filterAs<i8, f32>(slot, scratch);
  else if (cellShift == 1) filterAs<i16, f32>(slot, scratch);
  else if (cellShift == 2) filterAs<i32, f32>(slot, scratch);
  else filterAs<i64, f64>(slot, scratch);
}
