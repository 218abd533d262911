import type { Cloud, Coordinates } from "../../core/cloud.js";
import { forRanges, RANGE_ITEMS } from "../../cpu/loops.js";
import { usablePositions } from "./excluded.js";

const SAMPLES = 63;
/**
 * On a square lattice the fourth neighbour is one step away, and among random points about as far.
 * A nearer one may be another return of the same pulse, or a repeat from an overlapping strip.
 */
const NEIGHBOR = 4;

/** Points that follow each other in a file mostly lie close together, so a search can skip such blocks. */
const BLOCK_POINTS = RANGE_ITEMS / 128;

/** For each block of `size` points, the least and the greatest x, y and z, without NaN. */
function boundBlocks(
  first: number,
  end: number,
  positions: Coordinates,
  size: number,
  boxes: Float64Array,
): void {
  for (let block = first / size; block * size < end; block++) {
    const stop = 3 * Math.min(size * (block + 1), end);
    for (let axis = 0; axis < 3; axis++) {
      let min = Infinity;
      let max = -Infinity;
      for (let at = 3 * size * block + axis; at < stop; at += 3) {
        if (positions[at] < min) min = positions[at];
        if (positions[at] > max) max = positions[at];
      }
      boxes[6 * block + axis] = min;
      boxes[6 * block + 3 + axis] = max;
    }
  }
}

/** The `rank` least squared distances above zero from one point to the others, in order. */
function nearestSquares(
  positions: Coordinates,
  boxes: Float64Array,
  point: number,
  rank: number,
): Float64Array {
  const [x, y, z] = positions.subarray(3 * point, 3 * point + 3);
  const gap = (value: number, at: number): number =>
    Math.max(boxes[at] - value, value - boxes[at + 3], 0);
  const nearest = new Float64Array(rank).fill(Infinity);
  const blocks = boxes.length / 6;
  // The point's own block comes first, since it gives a close limit.
  for (let step = 0; step < blocks; step++) {
    const block = (Math.floor(point / BLOCK_POINTS) + step) % blocks;
    const least = gap(x, 6 * block) ** 2 + gap(y, 6 * block + 1) ** 2 + gap(z, 6 * block + 2) ** 2;
    if (!(least < nearest[rank - 1])) continue;
    const end = Math.min(3 * BLOCK_POINTS * (block + 1), positions.length);
    for (let at = 3 * BLOCK_POINTS * block; at < end; at += 3) {
      const squared =
        (positions[at] - x) ** 2 + (positions[at + 1] - y) ** 2 + (positions[at + 2] - z) ** 2;
      if (!(squared > 0 && squared < nearest[rank - 1])) continue;
      let place = rank - 1;
      for (; place > 0 && nearest[place - 1] > squared; place--)
        nearest[place] = nearest[place - 1];
      nearest[place] = squared;
    }
  }
  return nearest;
}

/** The usual distance between a cloud's xyz points, to three digits: the median from a sample. */
export function pointSpacing(cloud: Pick<Cloud, "positions" | "attributes">): number | undefined {
  const positions = usablePositions(cloud);
  const points = positions.length / 3;
  // With only a few points, the fourth neighbour would be on the far side of the cloud.
  const rank = points > 4 * NEIGHBOR ? NEIGHBOR : 1;
  const boxes = new Float64Array(6 * Math.ceil(points / BLOCK_POINTS));
  forRanges(points, boundBlocks, positions, BLOCK_POINTS, boxes);
  const distances: number[] = [];
  for (let sample = 0; sample < Math.min(points, SAMPLES); sample++) {
    const point = Math.floor((sample * points) / Math.min(points, SAMPLES));
    const farthest = nearestSquares(positions, boxes, point, rank).findLast(Number.isFinite);
    if (farthest) distances.push(Math.sqrt(farthest));
  }
  const median = distances.sort((a, b) => a - b).at(distances.length >> 1);
  return median && Number(median.toPrecision(3));
}
