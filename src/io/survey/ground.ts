// The ground filter in the units of a file, and its result as the classes of LAS.
import type { Coordinates } from "../../core/cloud.js";
import type { TypedArray } from "../../core/dtype.js";
import { checkFlag, checkKeys, type CallOptions } from "../../core/options.js";
import type { CloudFile } from "../cloud-types.js";
import { refuseDegrees } from "../crs/degrees.js";
import { stretched, verticalStretch } from "../crs/stretch.js";
import { metresIn } from "../crs/units.js";
import { usablePositions } from "./excluded.js";

export interface GroundOfOptions extends Omit<CallOptions, "out"> {
  slope?: number;
  cellSize?: number;
  window?: number;
  threshold?: number;
}

/**
 * Calls an engine's `ground` with defaults that follow the units of the file's CRS. `threshold` and
 * the heights are in the unit of z, and the other lengths in that of x and y. Withheld points and
 * noise are left out.
 */
export async function groundOf<Found extends { height: Float32Array }>(
  engine: { ground(points: Coordinates, options: GroundOfOptions): Promise<Found> },
  file: Pick<CloudFile, "positions" | "meta"> & Partial<CloudFile>,
  options: GroundOfOptions = {},
): Promise<Found> {
  const { meta } = file;
  const positions = usablePositions(file);
  refuseDegrees({ positions, meta });
  // If the file names no unit, metres are assumed. If it names none for z, that of x and y is
  // assumed.
  const { unit = "m", verticalUnit = unit } = meta;
  const [across, up] = [unit, verticalUnit].map(metresIn);
  const stretch = verticalStretch(meta);
  const { cellSize = 1 / across, window = 20 / across, threshold = 0.4 / up } = options;
  const lengths = { cellSize, window, threshold: threshold * stretch };
  if (stretch === 1) return engine.ground(positions, { ...options, ...lengths });
  const found = await engine.ground(stretched(positions, stretch), { ...options, ...lengths });
  return { ...found, height: found.height.map((height) => height / stretch) };
}

const [UNCLASSIFIED, GROUND] = [1, 2];

/**
 * The cloud's `classification` with class 2 for the ground, and 1 for what is ground no longer. Only
 * the classes 0, 1 and 2 change, unless `reclassify` is set. A point without a height keeps its class.
 */
export function groundClasses(
  { attributes }: Pick<CloudFile, "attributes">,
  { isGround, height }: { isGround: Uint8Array; height: Float32Array },
  options?: { reclassify?: boolean },
): TypedArray {
  const reclassify = checkFlag(
    "reclassify",
    checkKeys("groundClasses", options, ["reclassify"]).reclassify,
  );
  const classes =
    attributes.classification?.slice() ?? new Uint8Array(height.length).fill(UNCLASSIFIED);
  for (let point = 0; point < height.length; point++) {
    const old = classes[point];
    if (Number.isNaN(height[point]) || (old > GROUND && !reclassify)) continue;
    if (isGround[point]) classes[point] = GROUND;
    else if (old === GROUND) classes[point] = UNCLASSIFIED;
  }
  return classes;
}
