import type { Coordinates } from "../../core/cloud.js";
import { invalid } from "../../core/errors.js";
import { usualRange } from "../../core/usual-range.js";
import type { CloudMeta } from "../cloud-types.js";

const FEWEST_POINTS = 20;
/**
 * Coordinates are suspected to be degrees if the cloud is this many times as tall as it is wide. A
 * degree is about 100 km, so even flat land exceeds it, while a real pole reaches about 30.
 */
const LEAST_SLENDERNESS = 100;

function looksLikeDegrees(positions: Coordinates): boolean {
  const [x, y, z] = [0, 1, 2].map((axis) => usualRange(positions, axis));
  if (!x || !y || !z || positions.length < 3 * FEWEST_POINTS) return false;
  const [across, along, up] = [x, y, z].map(([low, high]) => high - low);
  const width = Math.max(across, along);
  const [near, far] = [x, y].map(([low]) => Math.abs(low)).sort((a, b) => a - b);
  const isOnGlobe = near <= 90 && far <= 360 && far > 10 * width;
  return isOnGlobe && Math.min(across, along) > 0 && up > LEAST_SLENDERNESS * width;
}

/** Refuses a cloud whose x and y are degrees, in which distances and slopes have no meaning. */
export function refuseDegrees({
  positions,
  meta,
}: {
  positions: Coordinates;
  meta: Partial<CloudMeta>;
}): void {
  const isStated = meta.unit === "degree";
  if (!isStated && (meta.unit || meta.crs || !looksLikeDegrees(positions))) return;
  throw invalid(
    (name) =>
      `x and y ${isStated ? "are" : "look like"} degrees of longitude and latitude, which are no ` +
      `lengths: project the cloud first, as to UTM, or if they are lengths, give ${name("crsUnits")} m`,
  );
}
