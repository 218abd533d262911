// What a filter of a chunked run reads around each block, and the memory that this takes.
import { type Box, cellsIn, triple } from "../../core/boxes.js";
import { bytesOf, type DType } from "../../core/dtype.js";
import type { GridLayout, Triple } from "../../core/grid.js";
import { reachOf } from "../../filter/smoothing.js";
import type { ZarrArray } from "../../node/zarr/array.js";
import { planSmooth, type SmoothOptions } from "../../ops/smooth/plan.js";
import {
  planBackground,
  type SubtractBackgroundOptions,
} from "../../ops/subtract-background/plan.js";
import { readingBytes } from "../grid-request.js";
import type { Call } from "../state.js";

export type FilterOptions = SmoothOptions<never> & SubtractBackgroundOptions<never>;

export interface FilterPlan {
  /** The cells to each side that a cell's result depends on. */
  readonly halo: Triple;
  readonly dtype: DType;
}

export function planFilter(call: Call, grid: GridLayout, options: FilterOptions): FilterPlan {
  if (call === "otsu") return { halo: [0, 0, 0], dtype: grid.dtype };
  if (call === "smooth") {
    const { sigmas } = planSmooth(grid, options);
    return { halo: triple((axis) => reachOf(sigmas[axis])), dtype: "float32" };
  }
  const { reaches, dtype } = planBackground(grid, options);
  return { halo: triple((axis) => 2 * reaches[axis]), dtype };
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

/** Beside the input: the result, the engine's two fields, and a chunk with the encoder's copy. */
export function filteringBytes(
  array: ZarrArray,
  { halo, dtype }: FilterPlan,
  block: Triple,
): number {
  const cells = cellsIn(
    block.map((side, axis) => Math.min(side + 2 * halo[axis], array.size[axis])),
  );
  return (
    readingBytes(array, cells) + (bytesOf(dtype) + 8) * cells + 2 * bytesOf(dtype) * cellsIn(block)
  );
}
