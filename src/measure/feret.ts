// The longest distance between two corners of each region of a volume.
//
// Its ends belong to vertices of the convex hull of the voxels' centres, and the engines list the
// few voxels that may be such. Among those, a far pair is found first. A farther pair must have an
// end outside the ball around that pair's middle.
import { allocate } from "../core/dtype.js";
import type { GridLayout } from "../core/grid.js";
import { rowFinder } from "../core/sorted.js";
import { allocateForLoop, forSegments } from "../cpu/loops.js";

/**
 * Measures the regions from `first` up to `end`. `all` has each voxel's z, y and x,
 * and region `row` has those from `starts[row]` on. Threads share this loop, so it has no outside names.
 */
function measureRange(
  first: number,
  end: number,
  all: Uint32Array,
  starts: Uint32Array,
  stepZ: number,
  stepY: number,
  stepX: number,
  radii: Float64Array,
  ferets: Float64Array,
): void {
  /** Far more than the relative error of a radius. */
  const SLACK = 1 + 1e-12;

  /** From the voxel to a place, with `more` voxels added along each axis. */
  function squareTo(voxel: number, z: number, y: number, x: number, more: number): number {
    const alongZ = (Math.abs(all[3 * voxel] - z) + more) * stepZ;
    const alongY = (Math.abs(all[3 * voxel + 1] - y) + more) * stepY;
    const alongX = (Math.abs(all[3 * voxel + 2] - x) + more) * stepX;
    return alongZ * alongZ + alongY * alongY + alongX * alongX;
  }

  function squareBetween(one: number, other: number): number {
    return squareTo(one, all[3 * other], all[3 * other + 1], all[3 * other + 2], 1);
  }

  function farthestFrom(from: number, start: number, stop: number): number {
    let farthest = from;
    for (let voxel = start, most = 0; voxel < stop; voxel++) {
      const square = squareBetween(voxel, from);
      if (square <= most) continue;
      farthest = voxel;
      most = square;
    }
    return farthest;
  }

  function feretOf(start: number, stop: number): number {
    if (start === stop) return 0;
    const one = farthestFrom(start, start, stop);
    const other = farthestFrom(one, start, stop);
    let best = squareBetween(one, other);
    const z = (all[3 * one] + all[3 * other]) / 2;
    const y = (all[3 * one + 1] + all[3 * other + 1]) / 2;
    const x = (all[3 * one + 2] + all[3 * other + 2]) / 2;
    // Each radius tells how far a voxel's farthest corner is from that middle.
    let widest = 0;
    for (let voxel = start; voxel < stop; voxel++) {
      radii[voxel] = SLACK * Math.sqrt(squareTo(voxel, z, y, x, 0.5));
      widest = Math.max(widest, radii[voxel]);
    }
    const [outer, least] = [[] as number[], Math.sqrt(best) - widest];
    for (let voxel = start; voxel < stop; voxel++) if (radii[voxel] >= least) outer.push(voxel);
    outer.sort((a, b) => radii[b] - radii[a]);
    for (let at = 0; at < outer.length && 2 * radii[outer[at]] >= Math.sqrt(best); at++) {
      const needed = Math.sqrt(best) - radii[outer[at]];
      for (let next = at + 1; next < outer.length && radii[outer[next]] >= needed; next++)
        best = Math.max(best, squareBetween(outer[at], outer[next]));
    }
    return Math.sqrt(best);
  }

  for (let row = first; row < end; row++) ferets[row] = feretOf(starts[row], starts[row + 1]);
}

/** `listed` has a key and an index for each voxel, in any order. `keys` has each region's key, in order. */
export function feretsOf(
  listed: Uint32Array,
  keys: Uint32Array,
  { size: [, height, width], spacing = [1, 1, 1] }: GridLayout,
): Float64Array {
  const [ends, rowOf] = [allocate("uint32", keys.length + 1), rowFinder(keys)];
  for (let at = 0; at < listed.length; at += 2) ends[(listed[at] = rowOf(listed[at])) + 1]++;
  for (let row = 1; row < ends.length; row++) ends[row] += ends[row - 1];
  const count = listed.length / 2;
  const all = allocateForLoop("uint32", count, 3);
  const [starts, ferets] = [ends.slice(), allocate("float64", keys.length)];
  for (let at = 0; at < listed.length; at += 2) {
    const to = 3 * ends[listed[at]]++;
    const line = Math.floor(listed[at + 1] / width);
    all[to] = line / height;
    all[to + 1] = line - all[to] * height;
    all[to + 2] = listed[at + 1] - line * width;
  }
  const [stepZ, stepY, stepX] = spacing;
  const [loop, radii] = [
    Object.assign(measureRange, { effort: 32 }),
    allocateForLoop("float64", count),
  ];
  forSegments(starts, loop, all, starts, stepZ, stepY, stepX, radii, ferets);
  return ferets;
}
