// Stores survey coordinates as float32, for programs that read no other type. They are relative to
// an origin that a comment in the header states, and that the reader adds back.
import { allocate } from "../../core/dtype.js";
import { usualRange } from "../../core/usual-range.js";
import type { CloudData } from "./columns.js";
import type { OutgoingCloud } from "../cloud-types.js";

type Positions = OutgoingCloud["positions"];

/** The centre of the box of all but stray points, rounded to the power of ten below its size. */
function roundCentre(positions: Positions, axis: number): number {
  const [min, max] = usualRange(positions, axis) ?? [0, 0];
  const step = 10 ** Math.floor(Math.log10(max - min || 1));
  return Number((Math.round((min / 2 + max / 2) / step) * step).toPrecision(15));
}

export function aboutOrigin(
  positions: Positions,
  given: readonly number[] | "auto",
): Pick<OutgoingCloud, "positions" | "localOrigin"> {
  const origin =
    given === "auto" ? [0, 1, 2].map((axis) => roundCentre(positions, axis)) : [...given];
  const local = allocate("float32", positions.length);
  for (let i = 0; i < local.length; i++) local[i] = positions[i] - origin[i % 3];
  return { positions: local, localOrigin: origin };
}

const COMMENT = "vicinal local origin";

/**
 * Returns the header line that states the origin, if there is one. `opening` starts a comment in
 * the format.
 */
export function originLines({ localOrigin }: OutgoingCloud, opening: string): string[] {
  return localOrigin ? [`${opening} ${COMMENT} ${localOrigin.join(" ")}`] : [];
}

export function withOriginAdded(cloud: CloudData, headerLines: readonly string[]): CloudData {
  const stated = headerLines.find((line) => line.includes(` ${COMMENT} `));
  const origin = stated?.split(/\s+/).slice(-3).map(Number);
  if (!origin?.every(Number.isFinite)) return cloud;
  const positions = allocate("float64", cloud.positions.length);
  for (let i = 0; i < positions.length; i++) positions[i] = cloud.positions[i] + origin[i % 3];
  return { ...cloud, positions };
}
