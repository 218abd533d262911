// Samples a cloud's finite points in the same way on every engine. The points are cut into equal
// ranges, and a hash picks one from each.
import type { HostCloud } from "../core/cloud.js";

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

export function sampleOf(cloud: HostCloud, most: number): Sample {
  const { positions, size, stride, dimensions } = cloud;
  const last = dimensions - 1;
  const isFinite = (at: number): boolean =>
    0 * positions[at] + 0 * positions[at + 1] + 0 * positions[at + last] === 0;
  let finite = 0;
  for (let at = 0; at < size * stride; at += stride) if (isFinite(at)) finite++;
  const count = Math.min(most, finite);
  const each = Math.floor(finite / count);
  const points = new Float64Array(3 * count);
  for (let place = 0, at = -stride, passed = -1; place < count; place++) {
    const rank =
      place * each + Math.floor((place * (finite % count)) / count) + (mixed(place) % each);
    if (finite === size) at = rank * stride;
    else while (passed < rank) if (isFinite((at += stride))) passed++;
    for (let axis = 0; axis < dimensions; axis++) points[3 * place + axis] = positions[at + axis];
  }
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
