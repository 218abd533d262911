// Samples a cloud's finite points in the same way on every engine. The points are cut into equal
// ranges, and a hash picks one from each.
import type { Coordinates, HostCloud } from "../core/cloud.js";
import { forRanges, RANGE_ITEMS } from "../cpu/loops.js";

export interface Sample {
  /** xyz, with z = 0 in 2D. */
  readonly points: Float64Array;
  /** The number of finite points in the whole cloud. */
  readonly finite: number;
}

/** A hash of 32 bits. */
export function mixed(word: number): number {
  const first = Math.imul(word ^ (word >>> 16), 0x7feb352d);
  const second = Math.imul(first ^ (first >>> 15), 0x846ca68b);
  return (second ^ (second >>> 16)) >>> 0;
}

/** `last` is the last axis. */
function countFinite(
  first: number,
  end: number,
  positions: Coordinates,
  stride: number,
  last: number,
): number[] {
  let count = 0;
  for (let at = first * stride; at < end * stride; at += stride)
    if (0 * positions[at] + 0 * positions[at + 1] + 0 * positions[at + last] === 0) count++;
  return [count];
}

/** Copies the finite points that have the rising `ranks`. `before` counts the finite points before each range. */
function takeRanks(
  first: number,
  end: number,
  positions: Coordinates,
  stride: number,
  last: number,
  before: Float64Array,
  rangeItems: number,
  ranks: Uint32Array,
  points: Float64Array,
): void {
  const [start, stop] = [before[first / rangeItems], before[first / rangeItems + 1]];
  let place = 0;
  for (let step = 2 ** 30; step >= 1; step /= 2) if (ranks[place + step - 1] < start) place += step;
  for (let at = (first - 1) * stride, passed = start - 1; ranks[place] < stop; place++) {
    if (stop - start === end - first) at = (first + ranks[place] - start) * stride;
    else {
      while (passed < ranks[place]) {
        at += stride;
        if (0 * positions[at] + 0 * positions[at + 1] + 0 * positions[at + last] === 0) passed++;
      }
    }
    for (let axis = 0; axis <= last; axis++) points[3 * place + axis] = positions[at + axis];
  }
}

export function sampleOf({ positions, size, stride, dimensions }: HostCloud, most: number): Sample {
  const layout = [positions, stride, dimensions - 1] as const;
  const counts = forRanges(size, countFinite, ...layout);
  const before = new Float64Array(counts.length + 1);
  counts.forEach((own, range) => (before[range + 1] = before[range] + own[0]));
  const finite = before[counts.length];
  const count = Math.min(most, finite);
  const each = Math.floor(finite / count);
  const [ranks, points] = [new Uint32Array(count), new Float64Array(3 * count)];
  for (let place = 0; place < count; place++) {
    ranks[place] =
      place * each + Math.floor((place * (finite % count)) / count) + (mixed(place) % each);
  }
  forRanges(size, takeRanks, ...layout, before, RANGE_ITEMS, ranks, points);
  return { points, finite };
}

const FEW_POINTS = 255;

/**
 * Returns a sample's centre and size, which stray points do not affect: the median along each axis,
 * and the distance from it within which `share` of the points lie. The size is 0 only if all points
 * coincide.
 */
export function spreadOf(
  points: Float64Array,
  share: number,
): { middle: number[]; radius: number } {
  const size = points.length / 3;
  const step = Math.ceil(size / FEW_POINTS);
  const few = (valueAt: (at: number) => number): Float64Array =>
    new Float64Array(Math.ceil(size / step)).map((_, place) => valueAt(3 * step * place)).sort();
  const middle = [0, 1, 2]
    .map((axis) => few((at) => points[at + axis]))
    .map((all) => all[all.length >> 1]);
  const [x, y, z] = middle;
  const distanceAt = (at: number): number =>
    Math.sqrt((points[at] - x) ** 2 + (points[at + 1] - y) ** 2 + (points[at + 2] - z) ** 2);
  const distances = few(distanceAt);
  let radius = distances[Math.floor(share * distances.length)];
  if (radius > 0) return { middle, radius };
  for (let at = 0; at < points.length; at += 3) radius = Math.max(radius, distanceAt(at));
  return { middle, radius };
}
