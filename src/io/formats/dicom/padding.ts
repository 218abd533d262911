// Padding fills an image up to its rectangle, as around the circle of a CT scan. It is no data.
import type { TypedArray } from "../../../core/dtype.js";
import type { Plane } from "./planes.js";

/** Whether the padding's values border on those of the scan, which may then hold them too. */
function bordersOnScan(slice: TypedArray, [low, high]: number[]): boolean {
  for (let i = 0; i < slice.length; i++) {
    if (slice[i] === low - 1 || slice[i] === high + 1) return true;
  }
  return false;
}

/** Blanks the padding that is connected to the slice's edge. */
function blankFromEdge(
  slice: TypedArray,
  target: Float32Array | Float64Array,
  { rows, columns, padding }: Plane,
): void {
  const [low, high] = padding!;
  const open: number[] = [];
  const visit = (at: number): void => {
    if (!(slice[at] >= low && slice[at] <= high) || Number.isNaN(target[at])) return;
    target[at] = NaN;
    open.push(at);
  };
  for (let x = 0; x < columns; x++) [x, (rows - 1) * columns + x].forEach(visit);
  for (let y = 0; y < rows; y++) [y * columns, (y + 1) * columns - 1].forEach(visit);
  for (let at; (at = open.pop()) !== undefined;) {
    if (at >= columns) visit(at - columns);
    if (at + columns < slice.length) visit(at + columns);
    if (at % columns > 0) visit(at - 1);
    if (at % columns < columns - 1) visit(at + 1);
  }
}

/**
 * Sets `target` to NaN where the stored `slice` is padding. Some scanners name their lowest value,
 * which air in the lungs has too, and then only what reaches the edge is padding.
 */
export function blankPadding(
  slice: TypedArray,
  target: Float32Array | Float64Array,
  plane: Plane,
): void {
  if (!plane.padding) return;
  if (bordersOnScan(slice, plane.padding)) return blankFromEdge(slice, target, plane);
  const [low, high] = plane.padding;
  for (let i = 0; i < slice.length; i++) if (slice[i] >= low && slice[i] <= high) target[i] = NaN;
}

export function holdsPadding(slice: TypedArray, { padding }: Plane): boolean {
  if (!padding) return false;
  const [low, high] = padding;
  for (let i = 0; i < slice.length; i++) if (slice[i] >= low && slice[i] <= high) return true;
  return false;
}
