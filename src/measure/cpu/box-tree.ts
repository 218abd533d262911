// A binary tree of boxes over a list of pixels in Morton order. Each has its z, y, x and a fourth word.
import { allocate } from "../../core/dtype.js";
import type { Triple } from "../../core/grid.js";
import { orderInSteps } from "../order.js";
import { leavesFor } from "../surfaces.js";
import type { MeasureJob } from "./boxes.js";

export interface StoredPoints {
  readonly address: number;
  readonly count: number;
}

/** For each axis, what each coordinate adds to a Morton code. Bits beyond the first 32 are left out. */
function codeTablesOf(size: Triple): Uint32Array[] {
  const tables = size.map((cells) => allocate("uint32", cells));
  for (let bit = 30, place = 31; bit >= 0; bit--) {
    tables.forEach((table, axis) => {
      if (size[axis] <= 2 ** bit || place < 0) return;
      for (let at = 0; at < table.length; at++) table[at] |= ((at >> bit) & 1) << place;
      place--;
    });
  }
  return tables;
}

/**
 * Sorts pixels, given by index, by any `keys` and then by Morton code. Their fourth words are `values`,
 * or else their codes. `order` tells where each came from.
 */
export async function storePoints(
  job: MeasureJob,
  size: Triple,
  { cells, keys, values }: { cells: Uint32Array; keys?: Uint32Array; values?: Uint32Array },
): Promise<StoredPoints & { order: Uint32Array }> {
  const count = cells.length;
  const [codes, [ofZ, ofY, ofX]] = [allocate("uint32", count), codeTablesOf(size)];
  const [, height, width] = size;
  await job.inSlices(count, (first, end) => {
    for (let at = first; at < end; at++) {
      const line = (cells[at] / width) | 0;
      const z = (line / height) | 0;
      codes[at] = ofZ[z] | ofY[line - z * height] | ofX[cells[at] - line * width];
    }
  });
  const sorting = keys ? orderInSteps(keys, codes) : orderInSteps(codes);
  let step = sorting.next();
  for (; !step.done; step = sorting.next()) await job.yieldToEventLoop();
  const [order, address, fourth] = [step.value, job.allocate(16 * count), values ?? codes];
  await job.inSlices(count, (first, end) => {
    const points = job.heap.view("uint32", address, 4 * count);
    for (let at = first; at < end; at++) {
      const cell = cells[order[at]];
      const line = (cell / width) | 0;
      points[4 * at] = line / height;
      points[4 * at + 1] = line % height;
      points[4 * at + 2] = cell - line * width;
      points[4 * at + 3] = fourth[order[at]];
    }
  });
  return { address, count, order };
}

/** Builds the tree for the kernels that search it, and gives the address of its nodes. */
export function buildBoxTree(job: MeasureJob, { address, count }: StoredPoints): number {
  const leaves = leavesFor(count);
  const nodes = job.allocate(64 * leaves);
  job.set({ points: address, pointCount: count, nodes, leaves });
  job.kernels.buildTree();
  return nodes;
}
