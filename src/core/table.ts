import { allocate, type DType, dtypeOf, type TypedArray } from "./dtype.js";
import type { GridLayout } from "./grid.js";

/** NaN is skipped. A region with nothing else has the sum 0, and NaN for the rest. */
export interface IntensityColumns {
  sum: Float64Array;
  mean: Float64Array;
  min: Float64Array;
  max: Float64Array;
  /** With `shapes`: the standard deviation, which divides by the number of cells. */
  deviation?: Float64Array;
  /** With `shapes`: the middle value, or the mean of the middle two. */
  median?: Float64Array;
}

/** In the spacing's unit. Other regions and the outside count as a region's background. */
export interface ShapeColumns {
  /** By Crofton's formula; in an image, the perimeter. */
  surface: Float64Array;
  /** The same without the part that the grid's edge cuts. */
  openSurface: Float64Array;
  /** Circularity or sphericity: near 1 for a ball, and above it for a few cells. */
  roundness: Float64Array;
  /** Those of the ellipse or ellipsoid of the same covariance: one number an axis, longest first. */
  axes: Float64Array;
  /** A unit vector for each of `axes`, in the order of the grid's axes. Its largest component is positive. */
  directions: Float64Array;
  /** Of the disc or ball with the same area or volume. */
  equivalentDiameter: Float64Array;
  /** At the fullest connectivity. */
  euler: Float64Array;
  /** The farthest that a cell lies from any cell outside the region. */
  inscribedRadius: Float64Array;
  /** 1 if the region has a cell at the grid's edge, else 0. */
  onBorder: Uint8Array;
  /** The longest distance between two corners of its pixels. */
  feret: Float64Array;
  /** In images: its area over that of the convex hull of its cells' corners. */
  solidity?: Float64Array;
}

/** One row a region, in order of label. Positions are in cells, in the order of the grid's axes. */
export interface RegionTable<Label extends TypedArray = TypedArray> {
  count: number;
  label: Label;
  /** In the input's type; 1 where `threshold`, `range` or `invert` made the foreground one value. */
  value: TypedArray;
  /** In cells. */
  size: Float64Array;
  /** The size times one cell's area or volume. */
  volume: Float64Array;
  /** One number an axis for each region, as are `boxMax` (inclusive) and `centroid`. */
  boxMin: Uint32Array;
  boxMax: Uint32Array;
  centroid: Float64Array;
  /** Axes² numbers a region, divided by its size. */
  covariance: Float64Array;
  intensity?: IntensityColumns;
  shapes?: ShapeColumns;
}

type TableInput = Pick<GridLayout, "shape" | "dtype"> & { readonly data?: TypedArray };

export function allocateTable(
  grid: Pick<GridLayout, "shape" | "dtype">,
  count: number,
  labelType: DType,
  withIntensity: boolean,
): RegionTable {
  const axes = grid.shape.length;
  const column = (width = 1): Float64Array => allocate("float64", count * width);
  return {
    count,
    label: allocate(labelType, count),
    value: allocate(grid.dtype, count),
    size: column(),
    volume: column(),
    boxMin: allocate("uint32", count * axes),
    boxMax: allocate("uint32", count * axes),
    centroid: column(axes),
    covariance: column(axes * axes),
    ...(withIntensity && {
      intensity: { sum: column(), mean: column(), min: column(), max: column() },
    }),
  };
}

function columnsOf(table: RegionTable): (TypedArray | undefined)[] {
  const { label, value, size, volume, boxMin, boxMax, centroid, covariance } = table;
  const { sum, mean, min, max } = table.intensity ?? {};
  return [label, value, size, volume, boxMin, boxMax, centroid, covariance, sum, mean, min, max];
}

/** The earlier table if it has the right columns and they are no input, else a new one. */
export function tableFor(
  grid: TableInput,
  count: number,
  labelType: DType,
  intensity: TableInput | undefined,
  out: RegionTable | undefined,
): RegionTable {
  const wanted = out && columnsOf(allocateTable(grid, 1, labelType, intensity !== undefined));
  const fits = (column: TypedArray | undefined, at: number): boolean =>
    dtypeOf(column) === dtypeOf(wanted![at]) &&
    (!column ||
      (column.length === count * wanted![at]!.length &&
        [grid, intensity].every((input) => input?.data?.buffer !== column.buffer)));
  if (!out || !columnsOf(out).every(fits)) {
    return allocateTable(grid, count, labelType, intensity !== undefined);
  }
  const table = { ...out, count, ...(intensity && { intensity: { ...out.intensity! } }) };
  delete table.shapes;
  delete table.intensity?.deviation;
  delete table.intensity?.median;
  return table;
}

export function cellVolume({ spacing = [1] }: Pick<GridLayout, "spacing">): number {
  return spacing.reduce((volume, step) => volume * step);
}
