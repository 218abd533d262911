// Some surveys have x and y in metres and z in feet, or the other way round.
import type { Coordinates } from "../../core/cloud.js";
import type { CloudMeta } from "../cloud-types.js";
import { isOneUnit, metresIn } from "./units.js";

/** The factor that brings z into the unit of x and y. It is 1 unless the CRS says otherwise. */
export function verticalStretch({ unit = "m", verticalUnit = unit }: Partial<CloudMeta>): number {
  return unit === "degree" || isOneUnit(verticalUnit, unit)
    ? 1
    : metresIn(verticalUnit) / metresIn(unit);
}

/**
 * Returns interleaved xyz with z multiplied by `stretch`. The result is a copy unless `stretch` is
 * 1.
 */
export function stretched<C extends Coordinates>(positions: C, stretch: number): C {
  if (stretch === 1) return positions;
  const copy = positions.slice() as C;
  for (let at = 2; at < copy.length; at += 3) copy[at] *= stretch;
  return copy;
}
