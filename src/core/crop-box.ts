// The box that `crop` takes, which the file formats need too, to keep the part in its place.
import type { Box } from "./boxes.js";
import { invalidOption } from "./errors.js";
import { showShape, toTriple } from "./grid.js";
import { type Pair, pairs } from "./pairs.js";

/** A `[start, end]` in pixels for each axis, slowest first. The end is left out. */
export type CropBox = readonly Pair<number>[];

export const CROP_BOX = pairs<number>(
  "[start, end] in whole pixels with the start below the end",
  (start, end) =>
    (Number.isInteger(start) || start === -Infinity) &&
    (Number.isInteger(end) || end === Infinity) &&
    (start as number) < (end as number),
);

/** Checks that a box lies within a grid of this shape, and closes its open ends. */
export function checkCropBox(box: unknown, shape: readonly number[]): Box {
  const ranges = CROP_BOX.check("box", box);
  if (ranges.length !== shape.length) {
    throw invalidOption(
      "box",
      `must have ${shape.length} ranges for a ${showShape(shape)} grid, but has ${ranges.length}`,
    );
  }
  const starts = ranges.map(([start]) => (start === -Infinity ? 0 : start));
  const sizes = ranges.map(([start, end], axis) => {
    const last = end === Infinity ? shape[axis] : end;
    if (starts[axis] >= 0 && starts[axis] < last && last <= shape[axis]) return last - starts[axis];
    throw invalidOption(
      "box",
      `runs from ${start} to ${end} along ${"zyx".slice(-shape.length)[axis]}, which leaves the ` +
        `${showShape(shape)} grid: stay within 0 to ${shape[axis]}`,
    );
  });
  return { start: toTriple(starts, 0), size: toTriple(sizes, 1) };
}
