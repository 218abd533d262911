// Pictures of results, for a look before they are opened in a viewer.
import type { Grid } from "../core/grid.js";
import { toImageData } from "../core/image-data.js";
import type { RgbaImage } from "../core/image.js";

/** A volume is seen from its first slice: each pixel shows the first label along z. */
export function previewLabels({ data, shape }: Grid): RgbaImage {
  const [height, width] = shape.slice(-2);
  const front = data.slice(0, height * width);
  for (let start = front.length; start < data.length; start += front.length) {
    for (let i = 0; i < front.length; i++) front[i] ||= data[start + i];
  }
  return toImageData({ data: front, shape: [height, width] }, { colors: "labels" });
}

/** Of a volume, the slice through the first voxel that has this value. */
export function previewSlice({ data, shape }: Grid, value: number): RgbaImage {
  const [height, width] = shape.slice(-2);
  const deepest = Math.max((data as Float32Array).indexOf(value), 0);
  const start = deepest - (deepest % (height * width));
  const slice = { data: data.subarray(start, start + height * width), shape: [height, width] };
  return toImageData(slice, { colors: "scale" });
}
