// The box around a cloud's finite points.
import type { Coordinates } from "../../core/cloud.js";
import { forRanges, totalOf } from "../../cpu/loops.js";

export interface Extent {
  readonly min: number[];
  readonly max: number[];
  readonly nonFinite: number;
}

function boundRange(first: number, end: number, positions: Coordinates): number[] {
  let [minX, minY, minZ] = [Infinity, Infinity, Infinity];
  let [maxX, maxY, maxZ, nonFinite] = [-Infinity, -Infinity, -Infinity, 0];
  for (let at = 3 * first; at < 3 * end; at += 3) {
    const x = positions[at];
    const y = positions[at + 1];
    const z = positions[at + 2];
    if (0 * x * y * z !== 0) {
      nonFinite++;
      continue;
    }
    if (x < minX) minX = x;
    if (x > maxX) maxX = x;
    if (y < minY) minY = y;
    if (y > maxY) maxY = y;
    if (z < minZ) minZ = z;
    if (z > maxZ) maxZ = z;
  }
  return [minX, minY, minZ, maxX, maxY, maxZ, nonFinite];
}

export function extentOf(positions: Coordinates): Extent {
  const ranges = forRanges(positions.length / 3, boundRange, positions);
  return {
    min: [0, 1, 2].map((at) => ranges.reduce((least, own) => Math.min(least, own[at]), Infinity)),
    max: [3, 4, 5].map((at) => ranges.reduce((most, own) => Math.max(most, own[at]), -Infinity)),
    nonFinite: totalOf(ranges, 6),
  };
}
