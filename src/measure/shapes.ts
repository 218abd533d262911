// The shape columns, from a table's own columns and from what the engines count.
import { allocate } from "../core/dtype.js";
import { diagonalise } from "../core/eigen.js";
import type { GridLayout } from "../core/grid.js";
import type { RegionTable, ShapeColumns } from "../core/table.js";
import { RECORD_WORDS } from "./kernels/layout.js";
import { totalsOf } from "./tally.js";

type Geometry = Pick<GridLayout, "shape" | "spacing">;
type Sums = Pick<ShapeColumns, "surface" | "euler">;

/**
 * A hull is stored as twice its area in cells, and the offsets along y and x between its two
 * farthest corners.
 */
export const HULL_WORDS = 3;

/** The axes of the ellipse or ellipsoid with each region's covariance, longest first. */
function axesOf({ count, covariance }: RegionTable, { shape, spacing }: Geometry): Float64Array {
  const axes = shape.length;
  const [lengths, matrix] = [allocate("float64", count * axes), new Float64Array(axes * axes)];
  const scales = matrix.map((_, at) =>
    spacing ? spacing[at % axes] * spacing[Math.floor(at / axes)] : 1,
  );
  for (let row = 0; row < count; row++) {
    for (let at = 0; at < matrix.length; at++) {
      matrix[at] = covariance[row * matrix.length + at] * scales[at];
    }
    diagonalise(matrix, axes);
    for (let axis = 0, first = row * axes; axis < axes; axis++) {
      const length = Math.sqrt((axes === 2 ? 16 : 20) * Math.max(matrix[axis * (axes + 1)], 0));
      let to = first + axis;
      for (; to > first && lengths[to - 1] < length; to--) lengths[to] = lengths[to - 1];
      lengths[to] = length;
    }
  }
  return lengths;
}

/** The columns that follow from sums, and so can be found in chunks. */
export function summedShapesOf(
  table: RegionTable,
  grid: Geometry,
  { surface, euler }: Sums,
): Omit<ShapeColumns, "inscribedRadius"> {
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
  return { surface, roundness, axes: axesOf(table, grid), euler, onBorder };
}

function hullColumnsOf(
  { count, size }: RegionTable,
  { spacing: [height, width] = [1, 1] }: Geometry,
  hulls: Uint32Array,
): Pick<ShapeColumns, "feret" | "solidity"> {
  const [feret, solidity] = [allocate("float64", count), allocate("float64", count)];
  for (let row = 0, at = 0; row < count; row++, at += HULL_WORDS) {
    solidity[row] = (2 * size[row]) / hulls[at];
    feret[row] = Math.sqrt((hulls[at + 1] * height) ** 2 + (hulls[at + 2] * width) ** 2);
  }
  return { feret, solidity };
}

/** `records` are those of the counting `shapes`, with surfaces in `unit`. */
export function sumsOf(records: Uint32Array, unit: number): Sums {
  const surface = totalsOf(records);
  const euler = allocate("float64", surface.length);
  for (let row = 0, at = 0; row < surface.length; row++, at += RECORD_WORDS) {
    surface[row] *= unit;
    euler[row] = records[at + 4] | 0;
  }
  return { surface, euler };
}

export function shapesOf(
  table: RegionTable,
  grid: Geometry,
  sums: Sums,
  radii: Float32Array,
  hulls?: Uint32Array,
): ShapeColumns {
  const inscribedRadius = allocate("float64", table.count);
  inscribedRadius.set(radii);
  return {
    ...summedShapesOf(table, grid, sums),
    inscribedRadius,
    ...(hulls && hullColumnsOf(table, grid, hulls)),
  };
}
