// What a filter of a chunked run reads around each block, and the memory that this takes.
import { type Box, cellsIn, triple } from "../../core/boxes.js";
import { bytesOf } from "../../core/dtype.js";
import type { Triple } from "../../core/grid.js";
import type { ZarrArray } from "../../io/zarr/array.js";
import { type GridRequest, readingBytes, type ZarrInput } from "../grid-request.js";
import type { FilterPlan } from "./table.js";

export interface FilterRequest extends GridRequest<object> {
  readonly mask?: ZarrInput;
}

export function withHalo({ start, size }: Box, halo: Triple, whole: Triple): Box {
  const first = triple((axis) => Math.max(start[axis] - halo[axis], 0));
  return {
    start: first,
    size: triple(
      (axis) => Math.min(start[axis] + size[axis] + halo[axis], whole[axis]) - first[axis],
    ),
  };
}

/** Beside the inputs: the result, the engine's work, and a chunk with the encoder's copy. */
export function filteringBytes(
  arrays: readonly ZarrArray[],
  { halo, dtype, workBytes = 8 }: FilterPlan,
  block: Triple,
): number {
  const cells = cellsIn(
    block.map((side, axis) => Math.min(side + 2 * halo[axis], arrays[0].size[axis])),
  );
  const own = (bytesOf(dtype) + workBytes) * cells + 2 * bytesOf(dtype) * cellsIn(block);
  return arrays.reduce((bytes, array) => bytes + readingBytes(array, cells), own);
}
