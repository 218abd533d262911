// The ground filter in the units of a file.
import type { Coordinates } from "../core/cloud.js";
import { invalid } from "../core/errors.js";
import type { CallOptions } from "../core/options.js";
import type { CloudMeta } from "./cloud-types.js";

const METRES: Record<string, number> = { m: 1, ft: 0.3048, "US ft": 1200 / 3937 };

interface GroundSettings extends Omit<CallOptions, "out"> {
  slope?: number;
  cellSize?: number;
  window?: number;
  threshold?: number;
}

/**
 * Calls an engine's `ground` with defaults that follow the units of the file's CRS. `threshold` and
 * the heights are in the unit of z, and the other lengths in that of x and y.
 */
export async function groundOf<Found extends { height: Float32Array }>(
  engine: { ground(points: Coordinates, options: GroundSettings): Promise<Found> },
  { positions, meta }: { positions: Coordinates; meta: CloudMeta },
  options: GroundSettings = {},
): Promise<Found> {
  if (meta.unit === "degree") {
    throw invalid("the ground has no slope in degrees of longitude: project the cloud first");
  }
  // A file that names no unit is taken to be in metres, and z to be as x is.
  const { unit = "m", verticalUnit = unit } = meta;
  const [across, up] = [METRES[unit] ?? 1, METRES[verticalUnit] ?? 1];
  // The two kinds of feet differ by too little to count.
  const stretch = Math.abs(up / across - 1) > 1e-3 ? up / across : 1;
  const { cellSize = 1 / across, window = 20 / across, threshold = 0.4 / up } = options;
  const lengths = { cellSize, window, threshold: threshold * stretch };
  if (stretch === 1) return engine.ground(positions, { ...options, ...lengths });
  const stretched = positions.map((value, at) => (at % 3 === 2 ? value * stretch : value));
  const found = await engine.ground(stretched, { ...options, ...lengths });
  return { ...found, height: found.height.map((height) => height / stretch) };
}
