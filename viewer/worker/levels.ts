// A grid's values, as a histogram and as the greys that show them.
import { otsu } from "vicinal";
import type { GridFile } from "vicinal/io";
import type { Levels } from "../protocol.js";

const BINS = 256;

/** The brightest cells that may be clipped to white, so that a hot pixel does not darken the rest. */
const CLIPPED_SHARE = 0.001;

function finiteRange(data: GridFile["data"]): [number, number] {
  let [min, max] = [Infinity, -Infinity];
  for (let cell = 0; cell < data.length; cell++) {
    const value = Number(data[cell]);
    if (value < min && value > -Infinity) min = value;
    if (value > max && value < Infinity) max = value;
  }
  return min <= max ? [min, max] : [0, 0];
}

/** In a mask or a label image, values jump, often from 0. In a photograph or a scan they slope. */
function hasOnlySteps(data: GridFile["data"]): boolean {
  let [edges, slopes, hasZero] = [0, 0, false];
  for (let cell = 1, rise = 0; cell < data.length; cell++) {
    const next = Math.sign(Number(data[cell]) - Number(data[cell - 1]));
    if (next) edges++;
    if (next && next === rise) slopes++;
    hasZero ||= !data[cell];
    rise = next;
  }
  return hasZero && slopes <= edges / 20;
}

export function surveyLevels(file: GridFile): { levels: Levels; greys: Uint8ClampedArray } {
  const { data, meta } = file;
  const [min, max] = finiteRange(data);
  const isWhole = !(data instanceof Float32Array || data instanceof Float64Array);
  // Bins of whole numbers all take equally many of them, or the histogram would look like a comb.
  const binWidth = isWhole ? Math.ceil((max - min + 1) / BINS) : (max - min) / (BINS - 1) || 1;
  const histogram = Array<number>(Math.round((max - min) / binWidth) + 1).fill(0);
  for (let cell = 0; cell < data.length; cell++) {
    const value = Number(data[cell]);
    if (value >= min && value <= max) histogram[Math.floor((value - min) / binWidth)]++;
  }
  const isFlat = meta.indexed ?? hasOnlySteps(data);

  let top = histogram.length - 1;
  let clipped = histogram[top];
  while (!isFlat && top > 1 && clipped < CLIPPED_SHARE * data.length) clipped += histogram[--top];
  const gain = 255 / (Math.min(max - min, (top + 1) * binWidth) || 1);
  const greys = new Uint8ClampedArray(data.length);
  for (let cell = 0; cell < data.length; cell++) greys[cell] = (Number(data[cell]) - min) * gain;
  const threshold = min < max ? Number(otsu(file)) : min;
  return { levels: { min, max, otsu: threshold, isWhole, histogram, binWidth, isFlat }, greys };
}
