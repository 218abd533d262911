// Inverse distance weighting (IDW): the mean z of the nearest points in x and y, each weighed by one
// over its squared distance. Points at distance 0 alone give the mean. Every engine sums in float64,
// nearest point first, and so gets the same bits.
import type { Option } from "../../core/declarations.js";
import { dtypeOf } from "../../core/dtype.js";
import { invalidOption, show } from "../../core/errors.js";
import type { MapAxis } from "../lattice.js";

/** The points that a place takes its value from, as in lidR's `knnidw`. */
export const IDW_NEIGHBORS = 10;

/** An array with a byte for each point, which the engine checks. */
export const POINT_FLAGS: Option = { kind: "value", check: (_, value) => value };

/** Refuses anything but a `Uint8Array`, or a handle on one, with a value for each point. */
export function checkPointFlags(flags: unknown, size: number): void {
  const { dtype = dtypeOf(flags), length } = (flags ?? {}) as { dtype?: string; length?: number };
  if (flags === undefined || (dtype === "uint8" && length === size)) return;
  throw invalidOption(
    "isGround",
    `must be a Uint8Array with a value for each of the ${size} points, but is ${show(flags)}`,
  );
}

/** The pixels of a map that are interpolated. The map holds NaN where it has no point. */
export interface MapFilling {
  /** Along x, and along y. */
  readonly axes: readonly MapAxis[];
  readonly isWide: boolean;
  /** Pixels that have a point are interpolated too. */
  readonly takesAll: boolean;
  readonly maxDistance: number;
}
