// A strip is a few whole lines that lie side by side. Copied out row after row, it is one flat list
// in which a cell's neighbours along its line are a fixed pitch away, whatever the axis.
import { copyBytes } from "../../cpu/kernels/access";
import { field, inner, lanes, length, outer, reach, stripsPerTask } from "./uniforms";

// @inline
function stripsAcross(): u32 {
  return (inner + lanes - 1) / lanes;
}

// @inline
export function lastStripOf(task: u32): u32 {
  return min((task + 1) * stripsPerTask, outer * stripsAcross());
}

/** How many lines a strip has. */
// @inline
export function lanesOf(strip: u32): u32 {
  return min(lanes, inner - (strip % stripsAcross()) * lanes);
}

/** The address of a strip's first cell. */
// @inline
export function startOf(strip: u32, cellBytes: u32): usize {
  const across = stripsAcross();
  return field + ((strip / across) * length * inner + (strip % across) * lanes) * cellBytes;
}

/** Copies `length` rows of `bytes` each. */
export function copyRows(
  to: usize,
  toPitch: usize,
  from: usize,
  fromPitch: usize,
  bytes: usize,
): void {
  if (toPitch == fromPitch) {
    copyBytes(to, from, length * bytes);
    return;
  }
  for (let row: u32 = length; row > 0; row--, to += toPitch, from += fromPitch) {
    copyBytes(to, from, bytes);
  }
}

/** Fills the `reach` rows before a strip and after it with the rows at its other end. */
export function wrapMargins(rows: usize, pitch: usize): void {
  const margin = reach * pitch;
  const after = rows + length * pitch;
  memory.copy(rows - margin, after - margin, margin);
  memory.copy(after, rows, margin);
}
