import type { Coordinates } from "./cloud.js";

const SAMPLE_POINTS = 1024;

/**
 * The range of a coordinate without its lowest and highest hundredth, from an even sample, so that
 * stray points do not widen it. It is undefined if the sample has no finite value.
 */
export function usualRange(positions: Coordinates, axis: number, stride = 3): number[] | undefined {
  const size = Math.ceil((positions.length - axis) / stride);
  const count = Math.max(Math.min(size, SAMPLE_POINTS), 0);
  const sorted = new Float64Array(count)
    .map((_, at) => positions[Math.floor((at * size) / count) * stride + axis])
    .filter(Number.isFinite)
    .sort();
  const trimmed = sorted.length < 10 ? 0 : Math.ceil(sorted.length / 100);
  return sorted.length > 0 ? [sorted[trimmed], sorted[sorted.length - 1 - trimmed]] : undefined;
}
