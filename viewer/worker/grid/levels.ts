// A grid's values: their histogram, and the greys that show them.
import type { Grid } from "vicinal";
import type { Levels, Patch } from "../../protocol.js";
import { finiteRange } from "../histogram.js";

const BINS = 256;

/** The brightest cells that may be clipped to white, so that a hot pixel does not darken the rest. */
const CLIPPED_SHARE = 0.001;

/** Values beyond this mark missing data, and would leave no room for the others. */
export const LARGEST_SHOWN = 1e30;

export function levelsOf({ data }: Grid): Levels & { hasMarks: boolean } {
  const [min, max] = finiteRange(data, LARGEST_SHOWN);
  const isWhole = !(data instanceof Float32Array || data instanceof Float64Array);
  // Bins of whole numbers all take equally many of them, or the histogram would look like a comb.
  const binWidth = isWhole ? Math.ceil((max - min + 1) / BINS) : (max - min) / (BINS - 1) || 1;
  const histogram = Array<number>(Math.round((max - min) / binWidth) + 1).fill(0);
  let hasMarks = false;
  for (let cell = 0; cell < data.length; cell++) {
    const value = Number(data[cell]);
    if (value >= min && value <= max) histogram[Math.floor((value - min) / binWidth)]++;
    else hasMarks ||= Number.isFinite(value);
  }
  let top = histogram.length - 1;
  let clipped = histogram[top];
  while (top > 1 && clipped < CLIPPED_SHARE * data.length) clipped += histogram[--top];
  const white = Math.min(max, min + (top + 1) * binWidth);
  return { min, max, white, isWhole, hasMarks, histogram, binWidth };
}

/** A byte for each pixel of the patch, and zeros up to a whole word. */
export function greysOf(
  { data }: Grid,
  { origin, across, down, width, height }: Patch,
  [black, white]: number[],
): Uint8ClampedArray<ArrayBuffer> {
  const gain = 255 / (white - black || 1);
  const greys = new Uint8ClampedArray(4 * Math.ceil((width * height) / 4));
  for (let row = 0, pixel = 0; row < height; row++) {
    for (let column = 0, cell = origin + row * down; column < width; column++, cell += across) {
      greys[pixel++] = (Number(data[cell]) - black) * gain;
    }
  }
  return greys;
}
