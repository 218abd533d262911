import { dtypeOf, type TypedArray } from "./dtype.js";
import { invalid, show } from "./errors.js";
import type { RegionTable } from "./table.js";

/** One region. Lists have a number for each axis of the grid, and `covariance` a list for each. */
export interface RegionRow<Label = number | bigint> {
  label: Label;
  value: number | bigint;
  size: number;
  volume: number;
  boxMin: number[];
  boxMax: number[];
  centroid: number[];
  covariance: number[][];
  intensity?: {
    sum: number;
    mean: number;
    min: number;
    max: number;
    deviation?: number;
    median?: number;
  };
  shapes?: {
    surface: number;
    openSurface: number;
    roundness: number;
    axes: number[];
    directions: number[][];
    equivalentDiameter: number;
    euler: number;
    inscribedRadius: number;
    onBorder: boolean;
    feret: number;
    solidity?: number;
  };
}

function* rowsOf<Label extends TypedArray>(
  table: RegionTable<Label>,
): Generator<RegionRow<Label[0]>> {
  const { count, intensity, shapes } = table;
  const axes = table.centroid.length / count;
  const list = (column: Float64Array | Uint32Array, at: number): number[] =>
    Array.from(column.subarray(at * axes, (at + 1) * axes));
  const matrix = (column: Float64Array, row: number): number[][] =>
    Array.from({ length: axes }, (_, axis) => list(column, row * axes + axis));
  for (let row = 0; row < count; row++) {
    yield {
      label: table.label[row],
      value: table.value[row],
      size: table.size[row],
      volume: table.volume[row],
      boxMin: list(table.boxMin, row),
      boxMax: list(table.boxMax, row),
      centroid: list(table.centroid, row),
      covariance: matrix(table.covariance, row),
      ...(intensity && {
        intensity: {
          sum: intensity.sum[row],
          mean: intensity.mean[row],
          min: intensity.min[row],
          max: intensity.max[row],
          ...(intensity.deviation && {
            deviation: intensity.deviation[row],
            median: intensity.median![row],
          }),
        },
      }),
      ...(shapes && {
        shapes: {
          surface: shapes.surface[row],
          openSurface: shapes.openSurface[row],
          roundness: shapes.roundness[row],
          axes: list(shapes.axes, row),
          directions: matrix(shapes.directions, row),
          equivalentDiameter: shapes.equivalentDiameter[row],
          euler: shapes.euler[row],
          inscribedRadius: shapes.inscribedRadius[row],
          onBorder: shapes.onBorder[row] === 1,
          feret: shapes.feret[row],
          ...(shapes.solidity && { solidity: shapes.solidity[row] }),
        },
      }),
    };
  }
}

/** The rows of a table as plain objects, made one at a time. */
export function tableRows<Label extends TypedArray>(
  table: RegionTable<Label>,
): IterableIterator<RegionRow<Label[0]>> {
  if (!dtypeOf(table?.centroid)) {
    throw invalid(`table must be a result of regions or measure, but is ${show(table)}`);
  }
  return rowsOf(table);
}
