import type { Grid } from "vicinal";
import { greyColor, halved, labelColor, scaleColor } from "../../palettes.js";
import type { Patch } from "../../protocol.js";
import type { Painter } from "./painter.js";

/** A picture whose pixels `colorAt` gives, from their cells and their places in the patch. */
export function paintPatch(
  { origin, across, down, width, height }: Patch,
  colorAt: (cell: number, pixel: number, column: number, row: number) => number,
): ImageBitmap {
  const image = new ImageData(width, height);
  const pixels = new Uint32Array(image.data.buffer);
  for (let row = 0, pixel = 0; row < height; row++) {
    for (let column = 0, cell = origin + row * down; column < width; column++, cell += across) {
      pixels[pixel] = colorAt(cell, pixel++, column, row);
    }
  }
  const canvas = new OffscreenCanvas(width, height);
  canvas.getContext("2d")!.putImageData(image, 0, 0);
  return canvas.transferToImageBitmap();
}

/** Draws results from host arrays. `paint` is the twin of paint.wgsl. */
export const HOST_PAINTER: Painter<Grid> = {
  paint(layers, patch, greys, lit) {
    const { painting, peak } = layers;
    const { across, down, width, height, edge } = patch;
    const labels = layers.labels.data as Uint32Array;
    const field = layers.field.data as Uint32Array | Float32Array;
    const owners = painting === "territories" ? field : labels;
    const isLit = new Set(lit);
    const isEdge = (cell: number, column: number, row: number): boolean =>
      (column >= edge && labels[cell - edge * across] !== labels[cell]) ||
      (column + edge < width && labels[cell + edge * across] !== labels[cell]) ||
      (row >= edge && labels[cell - edge * down] !== labels[cell]) ||
      (row + edge < height && labels[cell + edge * down] !== labels[cell]);
    const colorAt = (cell: number, grey: number, column: number, row: number): number => {
      const value = field[cell];
      if (painting === "greys") return grey;
      if (painting === "edges")
        return value && isEdge(cell, column, row) ? labelColor(value) : grey;
      if (value === 0) return halved(grey);
      if (painting === "scale") return scaleColor(value / peak);
      return labels[cell] ? labelColor(value) : halved(labelColor(value));
    };
    return paintPatch(patch, (cell, pixel, column, row) => {
      const color = colorAt(cell, greyColor(greys[pixel]), column, row);
      return lit.length > 0 && !isLit.has(owners[cell]) ? halved(color) : color;
    });
  },

  valueAt: ({ data }, cell) => Number(data[cell]),
};
