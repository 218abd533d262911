// Pictures of results, for a look before they are opened in a viewer.
import { dtypeOf, type TypedArray } from "../core/dtype.js";
import type { Grid } from "../core/grid.js";
import { COLORINGS } from "../core/image-data.js";
import type { RgbaImage } from "../core/image.js";
import { rangeOnThreads } from "../cpu/arrays.js";
import { allocateForLoop, forRanges } from "../cpu/loops.js";

/** As `toImageData`, on all threads. */
function colored(
  values: TypedArray,
  [height, width]: number[],
  colors: keyof typeof COLORINGS,
): RgbaImage {
  const pixels = allocateForLoop("uint32", values.length);
  const { loop, palette, ends } = COLORINGS[colors](() => rangeOnThreads(values, Number.MAX_VALUE));
  forRanges(values.length, loop, values, pixels, palette, ...ends);
  return { data: new Uint8ClampedArray(pixels.buffer, 0, pixels.byteLength), width, height };
}

function findFront(first: number, end: number, data: TypedArray, front: TypedArray): void {
  for (let start = 0; start < data.length; start += front.length) {
    for (let at = first; at < end; at++) front[at] ||= data[start + at];
  }
}

/** A volume is seen from its first slice: each pixel shows the first label along z. */
export function previewLabels({ data, shape }: Grid): RgbaImage {
  if (shape.length === 2) return colored(data, [...shape], "labels");
  const front = allocateForLoop(dtypeOf(data), shape[1] * shape[2]);
  forRanges(front.length, findFront, data, front);
  return colored(front, shape.slice(1), "labels");
}

/** Of a volume, the slice through the first voxel that has this value. What no path reaches may be black. */
export function previewSlice(
  { data, shape }: Grid,
  value: number,
  { hidesInfinity = false } = {},
): RgbaImage {
  const [height, width] = shape.slice(-2);
  const deepest = Math.max((data as Float32Array).indexOf(value), 0);
  const start = deepest - (deepest % (height * width));
  const slice = data.subarray(start, start + height * width) as Float32Array;
  const shown = hidesInfinity ? slice.map((length) => (length === Infinity ? NaN : length)) : slice;
  return colored(shown, [height, width], "scale");
}
