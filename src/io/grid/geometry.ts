import { show } from "../../core/errors.js";
import { unsupported } from "../faults.js";
import { noted } from "../notes.js";
import type { Affine, GridFile } from "../types.js";

const UNITS: [name: string, metres: number, spelling: RegExp][] = [
  ["fm", 1e-15, /^(fm|femtomet(er|re)s?)$/],
  ["pm", 1e-12, /^(pm|picomet(er|re)s?)$/],
  ["Å", 1e-10, /^(å|angstroms?)$/i],
  ["nm", 1e-9, /^(nm|nanomet(er|re)s?)$/i],
  // A micro sign in Latin-1 arrives as the replacement character.
  ["µm", 1e-6, /^([uµμ\ufffd]m|microns?|micromet(er|re)s?)$/i],
  ["mm", 1e-3, /^(mm|millimet(er|re)s?)$/i],
  ["cm", 1e-2, /^(cm|centimet(er|re)s?)$/i],
  ["dm", 0.1, /^(dm|decimet(er|re)s?)$/],
  ["m", 1, /^(m|met(er|re)s?)$/i],
  ["km", 1e3, /^(km|kilomet(er|re)s?)$/],
  ["inch", 0.0254, /^(in|inch(es)?)$/i],
  ["foot", 0.3048, /^foot$/],
  ["yard", 0.9144, /^yard$/],
  ["mile", 1609.344, /^mile$/],
];

/** One spelling for each unit. */
export function unitNamed(text: string | undefined): string | undefined {
  if (!text || /^pixels?$/i.test(text)) return undefined;
  return UNITS.find(([, , spelling]) => spelling.test(text))?.[0] ?? text;
}

/** How many of `to` make one `from`; NaN where that is not known. */
export function unitRatio(from: string | undefined, to: string | undefined): number {
  const metres = (unit?: string): number => UNITS.find(([name]) => name === unit)?.[1] ?? NaN;
  return from === to ? 1 : Number((metres(from) / metres(to)).toPrecision(12));
}

/** As `unitRatio`, for two axes of one grid. An axis without a unit has that of the other. */
export function axisUnitRatio(from: string | undefined, to: string | undefined): number {
  const ratio = from && to ? unitRatio(from, to) : 1;
  if (ratio) return ratio;
  throw unsupported(
    `its axes are in ${show(from)} and ${show(to)}, of which the ratio is not known: give them one unit`,
  );
}

/**
 * 0.8 comes back from a float32 as 0.80000001, which a radius of 0.8 would not reach, and 6.5 from
 * the length of a direction as 6.499999999999998.
 */
function asTyped(step: number): number {
  const short = Number(step.toPrecision(6));
  return Math.fround(short) === step || Math.abs(short - step) < 1e-12 * step ? short : step;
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
export function stepsOf({ spacing = [] }: { spacing?: readonly number[] }): number[] {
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

export function dot(a: readonly number[], b: readonly number[]): number {
  return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

export function cross(a: readonly number[], b: readonly number[]): number[] {
  return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
}

export function unitNormal(a: readonly number[], b: readonly number[]): number[] {
  const normal = cross(a, b);
  const length = Math.hypot(...normal) || 1;
  return normal.map((part) => part / length);
}

/** The length of a cell's edge along x, y and z. */
export function edgesOf(affine: Affine): number[] {
  return [0, 1, 2].map((axis) => Math.hypot(...columnOf(affine, axis)));
}

/** Whether an image lies outside the plane z = 0, where ITK can place it only as a volume of one slice. */
export function leavesPlane(affine: Affine): boolean {
  return [0, 1, 3].some((column) => affine[2][column] !== 0);
}

/** Between RAS and the LPS of DICOM and ITK, either way. */
export function flipLps(affine: Affine): Affine {
  return affine.map((row, i) => row.map((part) => (i < 2 ? 0 - part : part)));
}

/** The cosine of a tenth of a degree: headers round their directions by less. */
const LEAST_SHEAR = Math.cos(Math.PI / 1800);

/**
 * For x, y and z, the distance between neighbouring columns, rows and slices as a share of the
 * cell's edge. All are 1 where the axes meet at right angles.
 */
export function shearOf(affine: Affine): number[] {
  const [x, y, z] = [0, 1, 2].map((axis) => columnOf(withSteps(affine, [1, 1, 1]), axis));
  const area = Math.hypot(...cross(x, y));
  const shares = [1, area, Math.abs(dot(cross(x, y), z)) / area];
  return shares.map((share) => (share > 0 && share < LEAST_SHEAR ? share : 1));
}

/**
 * Makes the spacing of a sheared grid the distance between its rows and between its slices, whose
 * product is a cell's true volume, and tells of an affine that disagrees with the spacing.
 */
export function reconcileGeometry(grid: GridFile): GridFile {
  const { spacing, meta } = grid;
  if (!spacing || !meta.affine) return grid;
  const [edges, shares] = [edgesOf(meta.affine), shearOf(meta.affine)].map((values) =>
    values.slice(0, spacing.length).reverse(),
  );
  const degrees = (Math.acos(Math.min(...shares)) * 180) / Math.PI;
  const differs = edges.some((edge, axis) => Math.abs(edge / spacing[axis] - 1) > 1e-3);
  const shown = (steps: readonly number[]): string =>
    steps.map((step) => Number(step.toPrecision(6))).join(" × ");
  const notes = noted(
    ...(meta.notes ?? []),
    differs &&
      `the file gives the spacing ${shown(spacing)}, but its affine has steps of ${shown(edges)}: ` +
        "lengths go by the first, and world coordinates by the second",
    degrees > 0 &&
      `the grid is sheared by ${degrees.toFixed(1)}°: volumes and world coordinates are true, ` +
        "but distances and shapes assume right angles",
  );
  const apart = spacing.map((step, axis) => step * shares[axis]);
  return { ...grid, spacing: apart, meta: { ...meta, ...notes } };
}
