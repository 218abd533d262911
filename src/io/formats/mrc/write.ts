import { type DType, dtypeOf, type TypedArray } from "../../../core/dtype.js";
import { showShape, toTriple } from "../../../core/grid.js";
import { momentsOnThreads, rangeOnThreads } from "../../../cpu/arrays.js";
import { allocateForLoop, forRanges } from "../../../cpu/loops.js";
import { byteViews, utf8 } from "../../binary/bytes.js";
import { unsupported } from "../../faults.js";
import { edgesOf, stepsOf, unitRatio } from "../../grid/geometry.js";
import type { MrcCell } from "../../kept-headers.js";
import { writeStruct } from "../../binary/struct.js";
import type { OutgoingGrid, Parts } from "../../types.js";
import { uprightOrigin } from "../../grid/world.js";
import { HEADER, HEADER_BYTES, IMAGES, VOLUME } from "./header.js";

const MODES: Partial<Record<DType, number>> = { int8: 0, int16: 1, float32: 2, uint16: 6 };

/** Gives the place of the first value that does not fit, or -1. */
function narrowRange(first: number, end: number, data: TypedArray, narrow: TypedArray): number[] {
  for (let at = first; at < end; at++) {
    narrow[at] = Number(data[at]);
    // The loose comparison is exact between a number and a bigint.
    if (narrow[at] != data[at] && !Object.is(narrow[at], data[at])) return [at];
  }
  return [-1];
}

/** MRC has four types. Any other becomes the first of these that holds every value. */
function inMrcType(data: TypedArray): TypedArray {
  if (dtypeOf(data) in MODES) return data;
  let misfit = 0;
  for (const dtype of ["uint16", "int16", "float32"] as const) {
    const narrow = allocateForLoop(dtype, data.length);
    const found = forRanges(data.length, narrowRange, data, narrow).find((own) => own[0] >= 0);
    if (!found) return narrow;
    misfit = found[0];
  }
  throw unsupported(
    `MRC holds at most float32, but this grid has ${data[misfit]}: use .mha, .nii.gz or .nrrd`,
  );
}

/** Where there is a value that is not finite, these say in the standard's way that they are unknown. */
function statisticsOf(data: TypedArray): { statistics: number[]; deviation: number } {
  const { mean, squares } = momentsOnThreads(data);
  if (!Number.isFinite(mean)) return { statistics: [0, -1, -2], deviation: -1 };
  return {
    statistics: [...rangeOnThreads(data), mean],
    deviation: Math.sqrt(squares / data.length),
  };
}

/** MRC cannot turn or mirror a grid, so the origin of an affine that does would mislead. */
function cellOf(grid: OutgoingGrid, toAngstroms: number): MrcCell {
  if (grid.meta.mrc) return grid.meta.mrc;
  const origin = uprightOrigin(grid)?.map((at) => at * toAngstroms) ?? [];
  return { order: [1, 2, 3], start: [], angles: [90, 90, 90], origin };
}

export function writeGrid(grid: OutgoingGrid): Parts {
  const { shape, spacing, meta } = grid;
  if (grid.data.length === 0)
    throw unsupported(`MRC cannot hold a ${showShape(shape)} grid: use .npy`);
  const data = inMrcType(grid.data);
  const toAngstroms = unitRatio(meta.unit, "Å") || 1;
  const placement = cellOf(grid, toAngstroms);
  const size = toTriple(shape, 1).toReversed();
  const steps = meta.mrc && meta.affine ? edgesOf(meta.affine) : stepsOf(grid);
  const stored = [1, 2, 3].map((axis) => placement.order.indexOf(axis));
  const header = writeStruct(new Uint8Array(HEADER_BYTES), HEADER, {
    ...placement,
    ...statisticsOf(data),
    size,
    mode: MODES[dtypeOf(data)],
    sampling: stored.map((i) => size[i]),
    cell: spacing ? stored.map((i) => size[i] * steps[i] * toAngstroms) : [],
    spaceGroup: shape.length === 2 ? IMAGES : VOLUME,
    version: 20141,
    signature: [...utf8("MAP DD")],
  });
  return [header, ...byteViews(data)];
}
