// Pictures of results, for a look before they are opened in a viewer.
import { type Grid, toImageData } from "vicinal";
import type { RgbaImage } from "vicinal/io";

/** A volume is seen from its first slice: each pixel shows the first label along z. */
export function previewLabels({ data, shape }: Grid<Uint32Array>): RgbaImage {
  const [height, width] = shape.slice(-2);
  const front = data.slice(0, height * width);
  for (let start = front.length; start < data.length; start += front.length) {
    for (let i = 0; i < front.length; i++) front[i] ||= data[start + i];
  }
  return toImageData({ data: front, shape: [height, width] }, { colors: "labels" });
}

/** Of a volume, the slice through the cell `deepest`. */
export function previewDistances(
  { data, shape }: Grid<Float32Array | Uint32Array>,
  deepest: number,
): RgbaImage {
  const [height, width] = shape.slice(-2);
  const start = deepest - (deepest % (height * width));
  const slice = { data: data.subarray(start, start + height * width), shape: [height, width] };
  return toImageData(slice, { colors: "scale" });
}

const TOP_VIEW_PIXELS = 1024;
const NOISE_COLOUR = [90, 90, 90, 255];

/** From above, with y upwards. The highest point of a cluster shows, and noise only where none is. */
export function previewClusters(
  positions: Float32Array | Float64Array,
  labels: Uint32Array,
): RgbaImage {
  const isPlaced = (i: number): boolean => Number.isFinite(positions[3 * i] + positions[3 * i + 1]);
  let [left, right, bottom, top] = [Infinity, -Infinity, Infinity, -Infinity];
  for (let i = 0; i < labels.length; i++) {
    if (!isPlaced(i)) continue;
    left = Math.min(left, positions[3 * i]);
    right = Math.max(right, positions[3 * i]);
    bottom = Math.min(bottom, positions[3 * i + 1]);
    top = Math.max(top, positions[3 * i + 1]);
  }
  // Fewer points get larger dots.
  const dot = Math.max(1, Math.min(6, Math.round(600 / Math.sqrt(labels.length))));
  const scale = (TOP_VIEW_PIXELS - dot) / (Math.max(right - left, top - bottom, 0) || 1);
  const [width, height] = [right - left, top - bottom].map(
    (extent) => Math.round(Math.max(extent, 0) * scale) + dot,
  );
  const shown = new Uint32Array(width * height);
  const heights = new Float64Array(width * height).fill(NaN);
  labels.forEach((label, i) => {
    if (!isPlaced(i)) return;
    const x = Math.round((positions[3 * i] - left) * scale);
    const y = Math.round((top - positions[3 * i + 1]) * scale);
    const z = label > 0 ? positions[3 * i + 2] : -Infinity;
    for (let part = 0; part < dot * dot; part++) {
      const pixel = (y + Math.floor(part / dot)) * width + x + (part % dot);
      if (z <= heights[pixel]) continue;
      heights[pixel] = z;
      shown[pixel] = label;
    }
  });
  const image = previewLabels({ data: shown, shape: [height, width] });
  heights.forEach((z, pixel) => z === -Infinity && image.data.set(NOISE_COLOUR, 4 * pixel));
  return image;
}
