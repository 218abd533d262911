// How a grid's results are drawn from where they lie.
import type { Grid } from "vicinal";
import type { Painting } from "../../job/views.js";
import type { Patch } from "../../protocol.js";

export interface Layers<G> {
  painting: Painting;
  /** Of uint32. */
  labels: G;
  /** What the view computes beside the labels, or the labels again. */
  field: G;
  /** The value at the top of the colour scale. */
  peak: number;
}

export interface Painter<G> {
  /** `greys` has a byte a pixel. `lit` is in order; all other labels are dimmed, if it has any. */
  paint(
    layers: Layers<G>,
    patch: Patch,
    greys: Uint8ClampedArray<ArrayBuffer>,
    lit: number[],
  ): ImageBitmap;
  /** For grids of uint32 and of float32. */
  valueAt(grid: G, cell: number): number | Promise<number>;
}

/** A file's values as labels that can be drawn. */
export function asLabels({ data, shape }: Grid): Grid<Uint32Array> {
  const words = new Uint32Array(data.length);
  for (let cell = 0; cell < data.length; cell++) {
    const value = Number(data[cell]) || 0;
    words[cell] = value;
    if (words[cell] === value) continue;
    throw new Error(
      `the page takes whole numbers from 0 to 2³² - 1 for labels, and this file holds ${data[cell]}: ` +
        "choose another “Foreground”",
    );
  }
  return { data: words, shape };
}
