// Finds the few pixels of a skeleton in its grid, and reads other grids at those pixels.
import { allocate, bytesOf, type TypedArray } from "../../core/dtype.js";
import { type HostGrid, isContiguous } from "../../core/grid.js";
import type { MaskRule } from "../../core/mask.js";
import { elementOf, setRule, slabsOf } from "../../cpu/cells.js";
import { SLAB_CELLS } from "../../cpu/kernels/layout.js";
import { joinLists } from "../rounds.js";
import type { SkeletonJob } from "./thin.js";

export async function listForeground(
  job: SkeletonJob,
  grid: HostGrid,
  rule: MaskRule,
): Promise<Uint32Array> {
  const parts: Uint32Array[] = [];
  setRule(job, grid, rule);
  await job.run({
    kernel: "listForeground",
    ...slabsOf(job, grid),
    share: 0.5,
    slotBytes: Math.max(bytesOf(grid.dtype), 4) * SLAB_CELLS + 4,
    scratchBytes: SLAB_CELLS / 8,
    drain(_, slot) {
      const [count] = job.heap.view("uint32", slot, 1);
      parts.push(job.heap.view("uint32", slot + 4, count).slice());
    },
  });
  return joinLists(parts);
}

export function valuesAt(grid: HostGrid, pixels: Uint32Array): TypedArray {
  const values: TypedArray = allocate(grid.dtype, pixels.length);
  const [{ data, offset }, isPacked] = [grid, isContiguous(grid)];
  for (let at = 0; at < pixels.length; at++)
    values[at] = data[isPacked ? offset + pixels[at] : elementOf(grid, pixels[at])];
  return values;
}
