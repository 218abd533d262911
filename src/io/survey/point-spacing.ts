import type { Cloud } from "../../core/cloud.js";
import { usablePositions } from "./excluded.js";

const SAMPLES = 63;
/**
 * On a square lattice the fourth neighbour is one step away, and among random points about as far.
 * A nearer one may be another return of the same pulse, or a repeat from an overlapping strip.
 */
const NEIGHBOR = 4;

/** The usual distance between a cloud's xyz points, to three digits: the median from a sample. */
export function pointSpacing(cloud: Pick<Cloud, "positions" | "attributes">): number | undefined {
  const positions = usablePositions(cloud);
  const points = positions.length / 3;
  // With only a few points, the fourth neighbour would be on the far side of the cloud.
  const rank = points > 4 * NEIGHBOR ? NEIGHBOR : 1;
  const distances: number[] = [];
  for (let sample = 0; sample < Math.min(points, SAMPLES); sample++) {
    const from = 3 * Math.floor((sample * points) / Math.min(points, SAMPLES));
    const [x, y, z] = positions.subarray(from, from + 3);
    const nearest = new Float64Array(rank).fill(Infinity);
    let limit = Infinity;
    for (let at = 0; at < positions.length; at += 3) {
      const dx = positions[at] - x;
      if (dx * dx >= limit) continue;
      const squared = dx * dx + (positions[at + 1] - y) ** 2 + (positions[at + 2] - z) ** 2;
      if (!(squared > 0 && squared < limit)) continue;
      let place = rank - 1;
      for (; place > 0 && nearest[place - 1] > squared; place--)
        nearest[place] = nearest[place - 1];
      nearest[place] = squared;
      limit = nearest[rank - 1];
    }
    const farthest = nearest.findLast(Number.isFinite);
    if (farthest) distances.push(Math.sqrt(farthest));
  }
  const median = distances.sort((a, b) => a - b).at(distances.length >> 1);
  return median && Number(median.toPrecision(3));
}
