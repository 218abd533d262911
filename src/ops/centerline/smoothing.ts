// Takes the staircase out of a path of pixels, which would make it up to 13% too long.
import { distanceBetween } from "../../core/lines.js";
import type { Centerline } from "./plan.js";

/** In steps along the path. */
const SIGMA = 2;
const REACH = 4 * SIGMA;

/** The window narrows toward the path's ends, which therefore stay where they are. */
export function smoothLine(
  path: Float64Array,
  radii: Float32Array,
  steps: readonly number[],
): Centerline {
  const axes = steps.length;
  const positions = path.map((own, at) => {
    const point = Math.floor(at / axes);
    const reach = Math.min(REACH, point, radii.length - 1 - point);
    let [sum, total] = [0, 0];
    for (let apart = -reach; apart <= reach; apart++) {
      const weight = Math.exp(-0.5 * (apart / SIGMA) ** 2);
      sum += weight * (path[at + axes * apart] - own);
      total += weight;
    }
    return own + sum / total;
  });
  let length = 0;
  for (let point = 1; point < radii.length; point++)
    length += distanceBetween(positions, steps, point - 1, point);
  return { length, positions, radii };
}
