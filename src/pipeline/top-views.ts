// Pictures of clouds from above, with y upwards.
import type { Coordinates } from "../core/cloud.js";
import { toImageData } from "../core/image-data.js";
import type { RgbaImage } from "../core/image.js";
import type { Ground } from "../ops/ground/plan.js";

const TOP_VIEW_PIXELS = 1024;
const GREY = [90, 90, 90, 255];

/** The point that each pixel shows, or -1. */
interface TopView {
  readonly shown: Int32Array;
  readonly shape: number[];
}

const FRAME_SAMPLES = 1000;
/** How far a picture may reach beyond the box of most points, in sizes of that box. */
const FRAME_MARGIN = 3;

/** The lowest and the highest x and y that are drawn. */
function frameOf(positions: Coordinates): number[][] {
  const step = 3 * Math.ceil(positions.length / 3 / FRAME_SAMPLES);
  const ends = [0, 1].map((axis) => {
    const sample = new Float64Array(Math.ceil(positions.length / step) || 0)
      .map((_, at) => positions[at * step + axis] + 0 * positions[at * step])
      .filter(Number.isFinite)
      .sort();
    const trimmed = Math.floor(sample.length / 100);
    return trimmed > 0 ? [sample[trimmed], sample[sample.length - 1 - trimmed]] : [0, 0];
  });
  const margin =
    FRAME_MARGIN * Math.max(...ends.map(([low, high]) => high - low)) || Number.MAX_VALUE;
  return ends.map(([low, high]) => [low - margin, high + margin]);
}

/** Of the points in a pixel, the one of the highest rank shows. */
function viewFromAbove(positions: Coordinates, rankOf: (point: number) => number): TopView {
  const size = positions.length / 3;
  // A stray point would shrink all the others to a dot.
  const [[west, east], [south, north]] = frameOf(positions);
  const isPlaced = (i: number): boolean =>
    positions[3 * i] >= west &&
    positions[3 * i] <= east &&
    positions[3 * i + 1] >= south &&
    positions[3 * i + 1] <= north;
  let [left, right, bottom, top, placed] = [Infinity, -Infinity, Infinity, -Infinity, 0];
  for (let i = 0; i < size; i++) {
    if (!isPlaced(i)) continue;
    left = Math.min(left, positions[3 * i]);
    right = Math.max(right, positions[3 * i]);
    bottom = Math.min(bottom, positions[3 * i + 1]);
    top = Math.max(top, positions[3 * i + 1]);
    placed++;
  }
  // Fewer points get larger dots.
  const dot = Math.max(1, Math.min(24, Math.round(1200 / Math.sqrt(placed))));
  const scale = (TOP_VIEW_PIXELS - dot) / (Math.max(right - left, top - bottom, 0) || 1);
  const [width, height] = [right - left, top - bottom].map(
    (extent) => Math.round(Math.max(extent, 0) * scale) + dot,
  );
  const shown = new Int32Array(width * height).fill(-1);
  const ranks = new Float64Array(width * height).fill(NaN);
  for (let i = 0; i < size; i++) {
    if (!isPlaced(i)) continue;
    const x = Math.round((positions[3 * i] - left) * scale);
    const y = Math.round((top - positions[3 * i + 1]) * scale);
    const rank = rankOf(i);
    for (let part = 0; part < dot * dot; part++) {
      const pixel = (y + Math.floor(part / dot)) * width + x + (part % dot);
      if (rank <= ranks[pixel]) continue;
      ranks[pixel] = rank;
      shown[pixel] = i;
    }
  }
  return { shown, shape: [height, width] };
}

function valuesIn({ shown }: TopView, valueOf: (point: number) => number): Float32Array {
  return new Float32Array(shown.length).map((_, at) => (shown[at] < 0 ? NaN : valueOf(shown[at])));
}

/** The size that all but the largest hundredth stay within, so that a few strays do not take up the scale. */
function usualLimit(values: Float32Array): number {
  const sizes = values.filter(Number.isFinite).map(Math.abs).sort();
  return sizes[Math.floor(0.99 * sizes.length)] || 1;
}

/** The highest point of a cluster shows, and noise only where none is. */
export function previewClusters(positions: Coordinates, labels: Uint32Array): RgbaImage {
  const { shown, shape } = viewFromAbove(positions, (i) =>
    labels[i] ? positions[3 * i + 2] : -Infinity,
  );
  const data = new Uint32Array(shown.length).map((_, at) =>
    shown[at] < 0 ? 0 : labels[shown[at]],
  );
  const image = toImageData({ data, shape }, { colors: "labels" });
  shown.forEach((point, pixel) => point >= 0 && !labels[point] && image.data.set(GREY, 4 * pixel));
  return image;
}

/** The ground is grey, and lighter where it is higher. What stands on it is coloured by its height. */
export function previewGround(positions: Coordinates, { isGround, height }: Ground): RgbaImage {
  const view = viewFromAbove(positions, (point) => height[point]);
  const heights = valuesIn(view, (point) => (isGround[point] ? NaN : height[point]));
  const limit = usualLimit(heights);
  const data = heights.map((up) => Math.min(Math.max(up, 0), limit));
  const image = toImageData({ data, shape: view.shape }, { colors: "scale" });
  const levels = valuesIn(view, (point) => (isGround[point] ? positions[3 * point + 2] : NaN));
  const sorted = levels.filter(Number.isFinite).sort();
  const [lowest, range] = [sorted[0], sorted.at(-1)! - sorted[0] || 1];
  levels.forEach((z, pixel) => {
    if (!Number.isNaN(z))
      image.data.fill(110 + (110 * (z - lowest)) / range, 4 * pixel, 4 * pixel + 3);
  });
  return image;
}

/** Blue where the surface has moved back, red where forward, and grey where that is not known. */
export function previewChange(positions: Coordinates, distance: Float32Array): RgbaImage {
  const view = viewFromAbove(positions, (i) =>
    Number.isNaN(distance[i]) ? -Infinity : positions[3 * i + 2],
  );
  const distances = valuesIn(view, (point) => distance[point]);
  const limit = usualLimit(distances);
  const data = distances.map((moved) => Math.min(Math.max(moved, -limit), limit));
  const image = toImageData({ data, shape: view.shape }, { colors: "diverging" });
  view.shown.forEach(
    (point, pixel) => Number.isNaN(distance[point]) && image.data.set(GREY, 4 * pixel),
  );
  return image;
}
