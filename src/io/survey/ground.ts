// The ground filter in the units of a file, and its result as the classes of LAS.
import type { Coordinates } from "../../core/cloud.js";
import { dtypeOf, type TypedArray } from "../../core/dtype.js";
import { allocateForLoop, forRanges } from "../../cpu/loops.js";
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

/** The filter's lengths, with their defaults, all in the unit of x and y. */
export function filterLengths(
  meta: CloudFile["meta"],
  options: GroundOfOptions,
): Record<"cellSize" | "window" | "threshold", number> {
  // If the file names no unit, metres are assumed. If it names none for z, that of x and y is
  // assumed.
  const { unit = "m", verticalUnit = unit } = meta;
  const [across, up] = [unit, verticalUnit].map(metresIn);
  const { cellSize = 1 / across, window = 20 / across, threshold = 0.4 / up } = options;
  return { cellSize, window, threshold: threshold * verticalStretch(meta) };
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
  const [stretch, lengths] = [verticalStretch(meta), filterLengths(meta, options)];
  if (stretch === 1) return engine.ground(positions, { ...options, ...lengths });
  const found = await engine.ground(stretched(positions, stretch), { ...options, ...lengths });
  return { ...found, height: found.height.map((height) => height / stretch) };
}

function classifyRange(
  first: number,
  end: number,
  given: TypedArray | undefined,
  isGround: Uint8Array,
  height: Float32Array,
  keepsClass: Uint8Array | undefined,
  reclassify: boolean,
  classes: TypedArray,
): void {
  const [UNCLASSIFIED, GROUND] = [1, 2];
  for (let point = first; point < end; point++) {
    const old = (classes[point] = given ? given[point] : UNCLASSIFIED);
    if (keepsClass?.[point] || Number.isNaN(height[point]) || (old > GROUND && !reclassify))
      continue;
    if (isGround[point]) classes[point] = GROUND;
    else if (old === GROUND) classes[point] = UNCLASSIFIED;
  }
}

/**
 * The cloud's `classification` with class 2 for the ground, and 1 for what is ground no longer. Only
 * the classes 0, 1 and 2 change, unless `reclassify` is set. A point keeps its class if it has no
 * height, or has 1 in `keepsClass`.
 */
export function groundClasses(
  { attributes }: Pick<CloudFile, "attributes">,
  {
    isGround,
    height,
    keepsClass,
  }: { isGround: Uint8Array; height: Float32Array; keepsClass?: Uint8Array },
  options?: { reclassify?: boolean },
): TypedArray {
  const reclassify = checkFlag(
    "reclassify",
    checkKeys("groundClasses", options, ["reclassify"]).reclassify,
  );
  const { classification: old } = attributes;
  const classes = allocateForLoop(old ? dtypeOf(old) : "uint8", height.length);
  forRanges(height.length, classifyRange, old, isGround, height, keepsClass, reclassify, classes);
  return classes;
}
