// The shape columns, from a table's own columns and from what the engines count.
import { allocate } from "../core/dtype.js";
import { diagonalise } from "../core/eigen.js";
import type { GridLayout } from "../core/grid.js";
import type { RegionTable, ShapeColumns } from "../core/table.js";
import { RECORD_WORDS } from "./kernels/layout.js";
import { totalsOf } from "./tally.js";

type Geometry = Pick<GridLayout, "shape" | "spacing">;
type Sums = Pick<ShapeColumns, "surface" | "openSurface" | "euler">;
type HullColumns = Pick<ShapeColumns, "feret" | "solidity">;

/**
 * A hull is stored as twice its area in cells, and the offsets along y and x between its two
 * farthest corners.
 */
export const HULL_WORDS = 3;

/** Components of a direction that differ by less count as equal, so that rounding does not choose its sign. */
const EQUAL_PARTS = 1e-6;
/**
 * Directions come from a covariance that is rounded to this share of its trace. The last digits differ
 * from engine to engine, and would otherwise choose the directions of equal axes.
 */
const COVARIANCE_STEP = 2 ** -28;

/** The axes of the ellipse or ellipsoid with each region's covariance, longest first. */
function axesOf(
  { count, covariance }: RegionTable,
  { shape, spacing }: Geometry,
): Pick<ShapeColumns, "axes" | "directions"> {
  const [axes, entries] = [shape.length, shape.length ** 2];
  const [lengths, directions] = [axes, entries].map((width) => allocate("float64", count * width));
  const [matrix, rounded, vectors] = [0, 1, 2].map(() => new Float64Array(entries));
  const scales = matrix.map((_, at) =>
    spacing ? spacing[at % axes] * spacing[Math.floor(at / axes)] : 1,
  );
  for (let row = 0; row < count; row++) {
    let trace = 0;
    for (let at = 0; at < entries; at++) {
      matrix[at] = covariance[row * entries + at] * scales[at];
      vectors[at] = Number(at % (axes + 1) === 0);
      trace += vectors[at] * matrix[at];
    }
    for (let at = 0; at < entries; at++)
      rounded[at] = Math.round(matrix[at] / (trace * COVARIANCE_STEP)) || 0;
    diagonalise(matrix, axes);
    diagonalise(rounded, axes, vectors);
    for (let axis = 0; axis < axes; axis++) {
      const variance = Math.max(matrix[axis * (axes + 1)], 0);
      lengths[row * axes + rankOf(matrix, axes, axis)] = Math.sqrt(
        (axes === 2 ? 16 : 20) * variance,
      );
      let largest = 0;
      for (let at = axis * axes; at < (axis + 1) * axes; at++) {
        if (Math.abs(vectors[at]) > Math.abs(largest) + EQUAL_PARTS) largest = vectors[at];
      }
      const to = (row * axes + rankOf(rounded, axes, axis)) * axes;
      // Adding 0 turns -0 into 0.
      for (let part = 0; part < axes; part++)
        directions[to + part] = Math.sign(largest) * vectors[axis * axes + part] + 0;
    }
  }
  return { axes: lengths, directions };
}

/** How many entries of a diagonal matrix come before that of `axis`, if the largest is first. */
function rankOf(matrix: Float64Array, axes: number, axis: number): number {
  const own = matrix[axis * (axes + 1)];
  let rank = 0;
  for (let other = 0; other < axes; other++) {
    const rival = matrix[other * (axes + 1)];
    if (rival > own || (rival === own && other < axis)) rank++;
  }
  return rank;
}

export function equivalentDiametersOf(volumes: Float64Array, axes: number): Float64Array {
  return volumes.map((volume) =>
    axes === 2 ? Math.sqrt((4 * volume) / Math.PI) : Math.cbrt((6 * volume) / Math.PI),
  );
}

/** The columns that follow from sums, and so can be found in chunks. */
export function summedShapesOf(
  table: RegionTable,
  grid: Geometry,
  { surface, euler }: Omit<Sums, "openSurface">,
): Omit<ShapeColumns, "openSurface" | "inscribedRadius" | keyof HullColumns> {
  const { count, volume, boxMin, boxMax } = table;
  const axes = grid.shape.length;
  const [roundness, onBorder] = [allocate("float64", count), allocate("uint8", count)];
  for (let row = 0; row < count; row++) {
    roundness[row] =
      axes === 2
        ? (4 * Math.PI * volume[row]) / (surface[row] * surface[row])
        : Math.cbrt(36 * Math.PI * volume[row] * volume[row]) / surface[row];
    for (let axis = 0, at = row * axes; axis < axes; axis++, at++) {
      if (boxMin[at] === 0 || boxMax[at] === grid.shape[axis] - 1) onBorder[row] = 1;
    }
  }
  const equivalentDiameter = equivalentDiametersOf(volume, axes);
  return { surface, roundness, ...axesOf(table, grid), equivalentDiameter, euler, onBorder };
}

export function hullColumnsOf(
  { count, size }: RegionTable,
  { spacing: [height, width] = [1, 1] }: Geometry,
  hulls: Uint32Array,
): HullColumns {
  const [feret, solidity] = [allocate("float64", count), allocate("float64", count)];
  for (let row = 0, at = 0; row < count; row++, at += HULL_WORDS) {
    solidity[row] = (2 * size[row]) / hulls[at];
    feret[row] = Math.sqrt((hulls[at + 1] * height) ** 2 + (hulls[at + 2] * width) ** 2);
  }
  return { feret, solidity };
}

/**
 * `records` are those of the counting `shapes`, with surfaces in `unit`. Also gives each region's key,
 * and its peak.
 */
export function sumsOf(
  records: Uint32Array,
  unit: number,
): Sums & { keys: Uint32Array; peaks: Uint32Array } {
  const totals = totalsOf(records);
  const count = totals.reduce((sum, _, at) => sum + 1 - records[at * RECORD_WORDS + 1], 0);
  const [surface, openSurface, euler] = [0, 1, 2].map(() => allocate("float64", count));
  const [keys, peaks] = [allocate("uint32", count), allocate("uint32", count)];
  for (let record = 0, row = -1, at = 0; record < totals.length; record++, at += RECORD_WORDS) {
    if (records[at + 1] === 1) {
      openSurface[row] = (totals[record - 1] - totals[record]) * unit;
      continue;
    }
    keys[++row] = records[at];
    surface[row] = openSurface[row] = totals[record] * unit;
    euler[row] = records[at + 4] | 0;
    peaks[row] = records[at + 6];
  }
  return { surface, openSurface, euler, keys, peaks };
}

export function shapesOf(
  table: RegionTable,
  grid: Geometry,
  sums: Sums,
  radii: Float32Array,
  hullColumns: HullColumns,
): ShapeColumns {
  const inscribedRadius = allocate("float64", table.count);
  inscribedRadius.set(radii);
  return {
    ...summedShapesOf(table, grid, sums),
    openSurface: sums.openSurface,
    inscribedRadius,
    ...hullColumns,
  };
}
