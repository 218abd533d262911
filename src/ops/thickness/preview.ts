// Draws a map of thickness above its histogram.
import type { Grid } from "../../core/grid.js";
import { toImageData } from "../../core/image-data.js";
import type { RgbaImage } from "../../core/image.js";

/** Each thickness that occurs, in order, and how many pixels have it. */
export interface Distribution {
  thickness: Float32Array;
  pixels: Float64Array;
}

const LEAST_WIDTH = 512;
const BINS = 32;
/** From the top: a gap, the bars, a gap, the colour scale, and its numbers. In 512ths of the width. */
const [BARS_TOP, BARS_BOTTOM, SCALE_TOP, SCALE_BOTTOM, TEXT_TOP, PANEL] = [
  12, 124, 128, 138, 143, 160,
];
const [PAPER, INK] = [255, 40];

/** Three columns by five rows, the rows as octal digits. */
const GLYPHS: Record<string, string> = {
  ...Object.fromEntries(
    "75557 26227 71747 71717 55711 74717 74757 71111 75757 75717".split(" ").entries(),
  ),
  ".": "00002",
  e: "07743",
  "+": "02720",
  "-": "00700",
};

/** The slice through the thickest voxel, above a histogram in its colours, from 0 to the greatest thickness. */
export function previewThickness(
  { data, shape }: Grid<Float32Array>,
  { thickness, pixels }: Distribution,
): RgbaImage {
  const [rows, columns] = shape.slice(-2);
  const zoom = Math.ceil(LEAST_WIDTH / Math.max(rows, columns, 1));
  const width = Math.max(zoom * columns, LEAST_WIDTH);
  const [top, unit] = [zoom * rows, width / LEAST_WIDTH];
  const greatest = thickness.findLast(Number.isFinite) ?? 1;
  const bars = new Float64Array(BINS);
  thickness.forEach(
    (value, at) => (bars[Math.min(Math.floor((BINS * value) / greatest), BINS - 1)] += pixels[at]),
  );

  const height = top + Math.ceil(PANEL * unit);
  const values = new Float32Array(width * height).fill(NaN);
  const thickest = Math.max(data.indexOf(thickness.at(-1)!), 0);
  const start = thickest - (thickest % (rows * columns));
  for (let y = 0; y < top; y++) {
    const row = start + Math.floor(y / zoom) * columns;
    for (let x = 0; x < zoom * columns; x++)
      values[y * width + x] = data[row + Math.floor(x / zoom)];
  }
  const tallest = Math.max(...bars, 1);
  for (let x = 0; x < width; x++) {
    const bin = Math.floor((BINS * x) / width);
    const barTop = BARS_BOTTOM - ((BARS_BOTTOM - BARS_TOP) * bars[bin]) / tallest;
    for (let y = top; y < height; y++) {
      const down = (y - top) / unit;
      if (down >= barTop && down < BARS_BOTTOM)
        values[y * width + x] = (greatest * (bin + 0.5)) / BINS;
      if (down >= SCALE_TOP && down < SCALE_BOTTOM)
        values[y * width + x] = (greatest * x) / (width - 1);
    }
  }

  const image = toImageData({ data: values, shape: [height, width] }, { colors: "scale" });
  const shade = (pixel: number, grey: number): void =>
    image.data.set([grey, grey, grey, 255], 4 * pixel);
  values.forEach((value, pixel) => Number.isNaN(value) && shade(pixel, PAPER));
  const dot = Math.round(2.4 * unit);
  for (const share of [0, 0.25, 0.5, 0.75, 1]) {
    const text = String(Number((share * greatest).toPrecision(3)));
    const length = 4 * dot * text.length;
    const left = Math.round(Math.min(Math.max(share * width - length / 2, dot), width - length));
    for (let y = 0; y < 5 * dot; y++) {
      for (let x = 0; x < length; x++) {
        const column = Math.floor(x / dot);
        const row = Number(GLYPHS[text[column >> 2]][Math.floor(y / dot)]);
        if ((2 * row) & (8 >> (column % 4)))
          shade((top + Math.round(TEXT_TOP * unit) + y) * width + left + x, INK);
      }
    }
  }
  return image;
}
