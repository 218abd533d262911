// The table of a chunked grid: each block measures its pieces, and the submitter merges their rows.
import type { TypedArray } from "../../core/dtype.js";
import type { GridLayout } from "../../core/grid.js";
import { allocateTable, type IntensityColumns, type RegionTable } from "../../core/table.js";
import { emptyTable, finishTable, mergeRow, type Rows } from "../../label/cpu/table.js";
import type { Numbering } from "../numbering.js";
import { type TaskContext, yieldToEventLoop } from "../schedule.js";
import type { RecordStore } from "../scratch.js";

/**
 * In place of the mean, these rows hold the number of cells that were summed, as `mergeRow`
 * expects.
 */
export type PieceRows = Omit<Rows, "intensity"> & Partial<IntensityColumns>;

const COLUMNS = ["label", "value", "size", "boxMin", "boxMax", "centroid", "covariance"] as const;
const INTENSITY_COLUMNS = ["sum", "mean", "min", "max"] as const;

/** The size of one row of a volume's table, with intensities. */
export const ROW_BYTES = 180;

/** Subtracts the cells whose intensity is NaN from each piece's count. */
export function leaveOutNan(
  counts: Float64Array,
  pieces: Uint32Array,
  intensities: TypedArray,
): void {
  for (let cell = 0; cell < pieces.length; cell++) {
    if (pieces[cell] > 0 && Number.isNaN(intensities[cell])) counts[pieces[cell] - 1]--;
  }
}

/** Moves a block's table to its place in the grid, which starts at `corner`. */
export function toPieceRows(table: RegionTable, corner: number[], summed: Float64Array): PieceRows {
  const { label, value, size, boxMin, boxMax, centroid, covariance, intensity } = table;
  for (const column of [boxMin, boxMax, centroid]) {
    for (let at = 0; at < column.length; at++) column[at] += corner[at % corner.length];
  }
  for (let row = 0; intensity && row < summed.length; row++) {
    if (summed[row] === 0) [intensity.min[row], intensity.max[row]] = [Infinity, -Infinity];
  }
  return {
    label,
    value,
    size,
    boxMin,
    boxMax,
    centroid,
    covariance,
    ...(intensity && { ...intensity, mean: summed }),
  };
}

export function readRows(
  store: RecordStore<PieceRows>,
  block: number,
  withIntensity: boolean,
): Rows {
  const columns = <T>(names: readonly (keyof PieceRows)[]): T =>
    Object.fromEntries(names.map((name) => [name, store.read(block, name)])) as T;
  const rows = columns<Rows>(COLUMNS);
  if (withIntensity) rows.intensity = columns(INTENSITY_COLUMNS);
  return rows;
}

export async function mergeTables(
  grid: GridLayout,
  withIntensity: boolean,
  blocks: number,
  numbering: Numbering,
  recordStore: RecordStore<PieceRows>,
  context: TaskContext,
): Promise<RegionTable<Uint32Array>> {
  const { count } = numbering;
  await context.reserve(
    `a table of ${count} regions`,
    count * ROW_BYTES,
    "drop small ones with minSize",
  );
  const table = allocateTable(grid, count, "uint32", withIntensity);
  emptyTable(table);
  for (let block = 0; block < blocks; block++) {
    const rows = readRows(recordStore, block, withIntensity);
    numbering.numbers.read(block, "numbers").forEach((number, piece) => {
      if (number === 0) return;
      mergeRow(table, number - 1, rows, piece);
      table.label[number - 1] = number;
      table.value[number - 1] = rows.value[piece];
    });
    await yieldToEventLoop();
  }
  return finishTable(table, grid) as RegionTable<Uint32Array>;
}
