// Moves a grid's cells into WebAssembly memory a slab at a time, and packs them into bits.
import {
  ARRAY_TYPES,
  bytesOf,
  type DType,
  isBigInt,
  isFloat,
  type TypedArray,
} from "../core/dtype.js";
import { type HostGrid, isContiguous } from "../core/grid.js";
import type { MaskRule, Value } from "../core/mask.js";
import type { CpuJob } from "./job.js";
import { SLAB_CELLS } from "./kernels/layout.js";
import type { Dispatch } from "./dispatch.js";

/** With fewer cells than this, one thread finishes before the workers could start to help. */
export const LARGE_GRID_CELLS = 2 ** 19;

/** Rows shorter than this are copied faster by a loop than by a call. */
const SHORT_ROW = 32;

const DTYPES = /* @__PURE__ */ Object.keys(ARRAY_TYPES);

/** Returns the type's value in the enum `CellType` of `kernels/cell-type.ts`. */
export function cellTypeOf(dtype: DType): number {
  return DTYPES.indexOf(dtype);
}

export function slabCount({ cells }: HostGrid): number {
  return Math.ceil(cells / SLAB_CELLS);
}

export function slabRange({ cells }: HostGrid, slab: number): [number, number] {
  return [slab * SLAB_CELLS, Math.min((slab + 1) * SLAB_CELLS, cells)];
}

/** The bytes of a mask with one bit per cell, in C order, and room to read a word past its end. */
export function maskBytes(grid: HostGrid): number {
  return Math.ceil(grid.cells / 64) * 8 + 16;
}

/** The index in `data` of a cell given in C order. */
export function elementOf({ size, stride, offset }: HostGrid, cell: number): number {
  const row = Math.floor(cell / size[2]);
  const slice = Math.floor(row / size[1]);
  return offset + slice * stride[0] + (row % size[1]) * stride[1] + (cell % size[2]) * stride[2];
}

/** Copies the cells from `first` up to `end`, in C order, for a dispatch's `fill`. */
export function writeCells(
  job: CpuJob,
  to: number,
  grid: HostGrid,
  first: number,
  end: number,
): void {
  const { data, offset } = grid;
  if (isContiguous(grid)) return job.feed(to, data.subarray(offset + first, offset + end));
  const target: TypedArray = job.heap.view(grid.dtype, to, end - first);
  const [width, step] = [grid.size[2], grid.stride[2]];
  for (let at = 0; at < target.length;) {
    const count = Math.min(width - ((first + at) % width), target.length - at);
    let from = elementOf(grid, first + at);
    if (step === 1 && count >= SHORT_ROW) {
      job.write(to + at * target.BYTES_PER_ELEMENT, data.subarray(from, from + count));
      at += count;
    } else {
      for (const stop = at + count; at < stop; from += step) target[at++] = data[from];
    }
  }
}

export function asCells(dtype: DType, ...values: Value[]): TypedArray {
  const cells = new ARRAY_TYPES[dtype](values.length);
  values.forEach((value, at) => (cells[at] = isBigInt(dtype) ? BigInt(value) : Number(value)));
  return cells;
}

type CellUniform = "cells" | "cellType" | "cellShift";
type RuleUniform = CellUniform | "bounds" | "keepsInside" | "keepsNan";

/** Sets the uniforms of `kernels/pack.ts`. */
export function setRule(job: CpuJob<string, RuleUniform>, grid: HostGrid, rule: MaskRule): void {
  const { dtype } = grid;
  // Integers are tested by a wrapping subtraction, so the range from 1 to 0 holds every value. An
  // empty range is therefore tested as the outside of that one.
  const holdsNothing = !isFloat(dtype) && rule.low > rule.high;
  const bounds = job.allocate(16);
  job.write(bounds, holdsNothing ? asCells(dtype, 1, 0) : asCells(dtype, rule.low, rule.high));
  setCells(job, grid);
  job.set({ bounds, keepsInside: rule.inside !== holdsNothing, keepsNan: rule.nan });
}

/** Sets the uniforms of `kernels/pack.ts` that describe the cells. */
export function setCells(job: CpuJob<string, CellUniform>, { dtype, cells }: HostGrid): void {
  job.set({ cells, cellType: cellTypeOf(dtype), cellShift: Math.log2(bytesOf(dtype)) });
}

/**
 * Returns the fields of a dispatch with one task for each slab, whose cells start the task's slot.
 */
export function slabsOf(
  job: CpuJob,
  grid: HostGrid,
): Required<Pick<Dispatch<string>, "tasks" | "slotBytes" | "fill">> {
  return {
    tasks: slabCount(grid),
    slotBytes: SLAB_CELLS * bytesOf(grid.dtype),
    fill: (slab, slot) => writeCells(job, slot, grid, ...slabRange(grid, slab)),
  };
}

/**
 * Returns the `results` of a dispatch whose tasks leave a slab's results at the start of the slot.
 */
export function slabsInto(grid: HostGrid, data: TypedArray): Dispatch<string>["results"] {
  return (slab, slot) => [[slot, data.subarray(...slabRange(grid, slab))]];
}
