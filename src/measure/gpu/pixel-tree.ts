// The tree of boxes over a list of pixels in Morton order. Each has its z, y, x and a fourth word.
import { buildBoxTree } from "../../boxes/gpu.js";
import type { Triple } from "../../core/grid.js";
import type { Slice } from "../../gpu/buffers.js";
import type { GpuJob } from "../../gpu/job.js";
import { sortPairs } from "../../gpu/sort.js";
import { LEAF_CELLS } from "../kernels/layout.js";
import { boundPixels, orderCells } from "../shaders.generated.js";
import { pixelLeaves } from "../surfaces.js";

export const POINT_BYTES = 16;

export interface StoredPoints {
  readonly points: Slice;
  readonly count: number;
}

/** Sorts a list of balls by Morton code, or one of surface pixels by key and code. `pairs` then has the keys. */
export function storePoints(
  job: GpuJob,
  size: Triple,
  { listed, count, listsBalls }: { listed: Slice; count: number; listsBalls: boolean },
): StoredPoints & { pairs: Slice } {
  const points = job.scratch(POINT_BYTES * count);
  let pairs = job.scratch(8 * count);
  const codeBits = size.reduce((bits, side) => bits + Math.ceil(Math.log2(side)), 0);
  [Math.min(codeBits, 32), 32, 0].forEach((bits, step) => {
    if (listsBalls && step === 1) return;
    job.forEach(orderCells, count, { listed, pairs, points, ordering: { size, step, listsBalls } });
    if (count > 0 && bits > 0) pairs = sortPairs(job, pairs, count, bits);
  });
  return { points, count, pairs };
}

/** Gives the arguments of `tree.wgsl`. */
export function buildPixelTree(
  job: GpuJob,
  { points, count }: StoredPoints,
): { tree: { leaves: number; pointCount: number }; points: Slice; nodes: Slice } {
  const leaves = pixelLeaves(count);
  const args = { tree: { leaves, pointCount: count }, points };
  const nodes = buildBoxTree(job, leaves, (boxes) =>
    job.forEach(boundPixels, leaves, { ...args, nodes: boxes }, { LEAF_CELLS }),
  );
  return { ...args, nodes };
}
