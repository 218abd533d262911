// The units of a CRS: "m", "ft", "US ft", "degree", or any other length as in "0.201168 m".
import { HORIZONTAL_UNITS, VERTICAL_UNITS } from "./epsg-units.generated.js";

export const METRES: Record<string, number> = { m: 1, ft: 0.3048, "US ft": 1200 / 3937 };

/** EPSG's codes for them. */
export const UNIT_CODES: Record<string, number> = { m: 9001, ft: 9002, "US ft": 9003 };

export function metresIn(unit: string): number {
  return METRES[unit] ?? (parseFloat(unit) || 1);
}

/** International feet and US survey feet differ so little that they count as one unit. */
export function isOneUnit(unit: string, other: string): boolean {
  return Math.abs(metresIn(unit) / metresIn(other) - 1) <= 1e-3;
}

export function unitOfLength(metres: number): string | undefined {
  const named = Object.keys(METRES).find((unit) => Math.abs(metres / METRES[unit] - 1) < 1e-7);
  return named ?? (metres > 0 ? `${metres} m` : undefined);
}

/** Returns undefined for metres, and for a code that is not known. */
export function unitOfSystem(code: number, part: "horizontal" | "vertical"): string | undefined {
  const table = part === "horizontal" ? HORIZONTAL_UNITS : VERTICAL_UNITS;
  const unit = Object.keys(table).find((key) =>
    table[key].some((first, at, runs) => at % 2 === 0 && first <= code && code <= runs[at + 1]),
  );
  return unit === undefined || unit === "degree" ? unit : unitOfLength(Number(unit));
}
