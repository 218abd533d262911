// Gathers the rows that the kernels measure, stripe by stripe, into a region table.
import { threads } from "#threads";
import {
  allocate,
  asBytes,
  bytesOf,
  type DType,
  type NumberArray,
  type TypedArray,
} from "../../core/dtype.js";
import type { HostGrid } from "../../core/grid.js";
import { cellVolume, type RegionTable } from "../../core/table.js";
import { cellTypeOf, writeCells } from "../../cpu/cells.js";
import { aligned } from "../../cpu/heap.js";
import { SUMS_BYTES, TABLE_HEADER_BYTES } from "../kernels/layout.js";
import type { LabelJob, Pieces } from "./components.js";

/** Until `finishTable`, an intensity's `mean` holds the number of cells that were summed. */
export type Rows = Omit<RegionTable, "count" | "volume" | "shapes">;

/** A table, and its grid's pieces, whose labels are the rows counted from 1. */
export interface Tabulated {
  readonly table: RegionTable;
  readonly pieces: Pieces;
}

/** In the order in which `kernels/table.ts` lays them out. */
function columnsOf(rows: Rows): TypedArray[] {
  const { size, centroid, covariance, boxMin, boxMax, intensity, label, value } = rows;
  const summaries = intensity ? [intensity.sum, intensity.mean, intensity.min, intensity.max] : [];
  return [size, centroid, covariance, boxMin, boxMax, ...summaries, label, value];
}

/** The rows in a slot, as views made by `column(dtype, numbers a row)` in the order above. */
function rowsFrom(
  grid: HostGrid,
  withIntensity: boolean,
  column: (dtype: DType, width: number) => TypedArray,
): Rows {
  const axes = grid.shape.length;
  const floats = (width = 1): Float64Array => column("float64", width) as Float64Array;
  return {
    size: floats(),
    centroid: floats(axes),
    covariance: floats(axes * axes),
    boxMin: column("uint32", axes) as Uint32Array,
    boxMax: column("uint32", axes) as Uint32Array,
    ...(withIntensity && {
      intensity: { sum: floats(), mean: floats(), min: floats(), max: floats() },
    }),
    label: column("uint32", 1),
    value: column(grid.dtype, 1),
  };
}

/** Makes the rows ready for `mergeRow` to add the first piece. */
export function emptyTable(table: RegionTable): void {
  const { size, centroid, covariance, boxMin, boxMax, intensity } = table;
  for (const column of [size, centroid, covariance, boxMax, intensity?.sum, intensity?.mean]) {
    column?.fill(0);
  }
  boxMin.fill(2 ** 32 - 1);
  intensity?.min.fill(Infinity);
  intensity?.max.fill(-Infinity);
}

/** Adds a piece to a region, by the rule for the covariance of two groups. */
export function mergeRow(table: Rows, row: number, pieces: Rows, piece: number): void {
  const axes = (table.centroid.length / table.size.length) | 0;
  const own = table.size[row];
  const added = pieces.size[piece];
  const size = own + added;
  const to = row * axes;
  const from = piece * axes;
  for (let a = 0; a < axes; a++) {
    const aApart = table.centroid[to + a] - pieces.centroid[from + a];
    for (let b = 0; b < axes; b++) {
      const bApart = table.centroid[to + b] - pieces.centroid[from + b];
      const at = (to + a) * axes + b;
      const within = own * table.covariance[at] + added * pieces.covariance[(from + a) * axes + b];
      table.covariance[at] = (within + ((own * added) / size) * (aApart * bApart)) / size;
    }
  }
  for (let a = 0; a < axes; a++) {
    // The sums of coordinates are whole numbers, so rounding makes them exact again.
    const sum =
      Math.round(own * table.centroid[to + a]) + Math.round(added * pieces.centroid[from + a]);
    table.centroid[to + a] = sum / size;
    table.boxMin[to + a] = Math.min(table.boxMin[to + a], pieces.boxMin[from + a]);
    table.boxMax[to + a] = Math.max(table.boxMax[to + a], pieces.boxMax[from + a]);
  }
  table.size[row] = size;
  if (!table.intensity) return;
  const { sum, mean, min, max } = table.intensity;
  sum[row] += pieces.intensity!.sum[piece];
  mean[row] += pieces.intensity!.mean[piece];
  min[row] = Math.min(min[row], pieces.intensity!.min[piece]);
  max[row] = Math.max(max[row], pieces.intensity!.max[piece]);
}

export function finishTable(table: RegionTable, grid: Pick<HostGrid, "spacing">): RegionTable {
  const { count, size, volume, intensity } = table;
  const unit = cellVolume(grid);
  for (let row = 0; row < count; row++) volume[row] = size[row] * unit;
  for (let row = 0; intensity && row < count; row++) {
    if (intensity.mean[row] === 0) intensity.min[row] = intensity.max[row] = NaN;
    intensity.mean[row] = intensity.sum[row] / intensity.mean[row];
  }
  return table;
}

/** One stripe's rows: the first pieces of components lie below `roots`, the rest from `laterPieces` up. */
export interface StripeRows {
  readonly rows: Rows;
  readonly roots: number;
  readonly laterPieces: number;
}

/** Measures the numbered pieces, and hands them over in order of stripe. */
export async function measurePieces(
  job: LabelJob,
  grid: HostGrid,
  pieces: Pieces,
  intensity: HostGrid | undefined,
  take: (stripe: StripeRows) => void,
): Promise<void> {
  const withIntensity = intensity !== undefined;
  const tableRows = aligned(pieces.mostInStripe);
  const oneRow = columnsOf(rowsFrom(grid, withIntensity, allocate));
  const rowBytes = oneRow.reduce((bytes, column) => bytes + column.byteLength, 0);
  const intensityOffset = TABLE_HEADER_BYTES + tableRows * rowBytes;
  const intensityBytes = intensity ? bytesOf(intensity.dtype) : 0;
  const stripeCells = Math.min(pieces.stripeRows * grid.size[2], grid.cells);
  job.set({
    tableRows,
    intensityOffset,
    intensityType: intensity ? cellTypeOf(intensity.dtype) : -1,
    intensityShift: Math.log2(intensityBytes),
  });
  await job.run({
    kernel: "tabulateStripe",
    tasks: pieces.stripes,
    share: 1,
    slotBytes: intensityOffset + stripeCells * intensityBytes,
    scratchBytes: tableRows * SUMS_BYTES,
    fill(stripe, slot) {
      const end = Math.min((stripe + 1) * stripeCells, grid.cells);
      if (intensity) writeCells(job, slot + intensityOffset, intensity, stripe * stripeCells, end);
    },
    drain(_, slot) {
      const [roots, laterPieces] = job.heap.view("uint32", slot, 2);
      let address = slot + TABLE_HEADER_BYTES;
      const rows = rowsFrom(grid, withIntensity, (dtype, width) => {
        const column = job.heap.view(dtype, address, tableRows * width);
        address += column.byteLength;
        return column;
      });
      take({ rows, roots, laterPieces: tableRows - laterPieces });
    },
  });
}

/** Components are numbered by first piece, so a stripe's roots are the table's next rows. */
export function appendStripe(table: RegionTable, filled: number, stripe: StripeRows): number {
  const { rows, roots, laterPieces } = stripe;
  const targets = columnsOf(table) as NumberArray[];
  (columnsOf(rows) as NumberArray[]).forEach((column, at) => {
    const width = column.length / rows.size.length;
    if (roots > 0) {
      const target = targets[at].subarray(filled * width, (filled + roots) * width);
      threads.copy(asBytes(target), asBytes(column.subarray(0, roots * width)));
    }
  });
  for (let piece = laterPieces; piece < rows.size.length; piece++) {
    mergeRow(table, (rows.label[piece] as number) - 1, rows, piece);
  }
  return filled + roots;
}
