// Takes away the ground or a plane, which would join all that stands on it into one cluster.
import type { Coordinates } from "vicinal";
import type { BatchItem } from "./batch-item.js";
import type { CloudInput } from "./cloud-input.js";
import { findGround } from "./ground.js";
import { blanked, type SelectionFlags, withinBox } from "./selection.js";
import { countSet } from "./text.js";

export interface StandingFlags extends SelectionFlags {
  aboveGround?: number;
  removePlane?: number;
  maxTilt?: number;
}

/** The cosine of the steepest tilt that a floor or a road is taken to have. */
const LEVEL_ENOUGH = Math.cos(Math.PI / 6);

/**
 * The points to cluster, with NaN for the rest. The ground and the plane are found among all points
 * of `--box`, since `--where` may well have left theirs out.
 */
export async function standingPoints(
  item: BatchItem,
  { file, points, size }: CloudInput,
  { aboveGround, removePlane, maxTilt, box, where }: StandingFlags,
): Promise<{ positions: Coordinates; facts: Record<string, unknown> }> {
  const facts: Record<string, unknown> = {};
  if (aboveGround === undefined && removePlane === undefined)
    return { positions: points.positions, facts };
  let scene = withinBox(file, { box, where });
  const stands = new Uint8Array(size).fill(1);
  if (aboveGround !== undefined) {
    const { isGround, height } = await findGround(item, scene, file.meta, {});
    for (let at = 0; at < size; at++) stands[at] = +(!isGround[at] && height[at] > aboveGround);
    facts.ground = countSet(isGround);
    if (removePlane !== undefined) scene = blanked(scene, stands);
  }
  if (removePlane !== undefined) {
    const engine = await item.engine("ground", size);
    const { normal, offset, inliers } = await engine.fitPlane(scene, {
      distance: removePlane,
      maxTilt,
    });
    for (let at = 0; at < size; at++) stands[at] &= 1 - inliers[at];
    Object.assign(facts, { plane: [...normal, offset], inliers: countSet(inliers) });
    if (normal[2] < LEVEL_ENOUGH && aboveGround === undefined && maxTilt === undefined) {
      const tilt = Math.round((Math.acos(normal[2]) * 180) / Math.PI);
      item.hint(
        `the largest plane is tilted by ${tilt}°: if z is up, --max-tilt 20 takes the floor`,
      );
    }
  }
  return { positions: blanked(points.positions, stands), facts };
}
