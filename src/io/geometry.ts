import type { Affine, OutgoingGrid } from "./types.js";

const UNITS: [name: string, metres: number, spelling: RegExp][] = [
  ["Å", 1e-10, /^(å|angstroms?)$/i],
  ["nm", 1e-9, /^(nm|nanomet(er|re)s?)$/i],
  // A micro sign in Latin-1 arrives as the replacement character.
  ["µm", 1e-6, /^([uµμ\ufffd]m|microns?|micromet(er|re)s?)$/i],
  ["mm", 1e-3, /^(mm|millimet(er|re)s?)$/i],
  ["cm", 1e-2, /^(cm|centimet(er|re)s?)$/i],
  ["m", 1, /^(m|met(er|re)s?)$/i],
];

/** One spelling for each unit. */
export function unitNamed(text: string | undefined): string | undefined {
  if (!text || /^pixels?$/i.test(text)) return undefined;
  return UNITS.find(([, , spelling]) => spelling.test(text))?.[0] ?? text;
}

/** How many of `to` make one `from`; NaN where that is not known. */
export function unitRatio(from: string | undefined, to: string | undefined): number {
  const metres = (unit?: string): number => UNITS.find(([name]) => name === unit)?.[1] ?? NaN;
  return from === to ? 1 : metres(from) / metres(to);
}

/** 0.8 comes back from a float32 as 0.80000001, which a radius of 0.8 would not reach. */
function asTyped(step: number): number {
  const short = Number(step.toPrecision(6));
  return Math.fround(short) === step ? short : step;
}

/** Headers often hold zeros where there is no spacing. */
export function usableSpacing(steps: readonly number[]): { spacing?: number[] } {
  const spacing = steps.map(Math.abs).map(asTyped);
  return spacing.every((step) => step > 0 && step < Infinity) ? { spacing } : {};
}

export function columnOf(affine: Affine, column: number): number[] {
  return affine.slice(0, 3).map((row) => row[column]);
}

/** From the steps along x, y and z and the origin. */
export function affineFromColumns(columns: readonly (readonly number[])[]): Affine {
  const rows = [0, 1, 2].map((row) => columns.map((column) => column[row] ?? 0));
  return [...rows, [0, 0, 0, 1]];
}

/** The spacing along x, y and z, with 1 for what is missing. */
export function stepsOf({ spacing = [] }: Pick<OutgoingGrid, "spacing">): number[] {
  const steps = [...spacing].reverse();
  return [0, 1, 2].map((axis) => steps[axis] ?? 1);
}

export function diagonalAffine([x, y, z]: readonly number[]): Affine {
  return affineFromColumns([[x], [0, y], [0, 0, z], []]);
}

/** The same directions and origin, with other steps. */
export function withSteps(affine: Affine, steps: readonly number[]): Affine {
  const columns = steps.map((step, axis) => {
    const column = columnOf(affine, axis);
    const length = Math.hypot(...column) || 1;
    return column.map((part) => (part / length) * step);
  });
  return affineFromColumns([...columns, columnOf(affine, 3)]);
}
