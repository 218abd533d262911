// The tree of boxes over a list of pixels in Morton order. Each has its z, y, x and a fourth word.
import { buildBoxTree, sortPairs } from "../../boxes/cpu.js";
import { TASK_PAIRS } from "../../boxes/kernels/layout.js";
import { allocate } from "../../core/dtype.js";
import type { Triple } from "../../core/grid.js";
import { pixelLeaves } from "../surfaces.js";
import { joinWords } from "../tally.js";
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
 * Sorts a list of balls by Morton code, or one of surface pixels by key and code. A ball is its index and
 * the value that becomes its fourth word. A surface pixel is its key and its index, and `pairs` then has
 * the sorted keys at every second word.
 */
export async function storePoints(
  job: MeasureJob,
  size: Triple,
  { listed, listsBalls }: { listed: Uint32Array; listsBalls: boolean },
): Promise<StoredPoints & { pairs: number }> {
  const [count, tables] = [listed.length / 2, joinWords(codeTablesOf(size).reverse())];
  const [list, codeTables] = [job.allocate(listed.byteLength), job.allocate(tables.byteLength)];
  job.write(list, listed);
  job.write(codeTables, tables);
  job.set({ listed: list, listsBalls, codeTables, listedHeight: size[1], listedWidth: size[2] });
  const tasks = Math.ceil(count / TASK_PAIRS);
  let pairs = job.allocate(8 * count);
  for (const kernel of listsBalls
    ? (["codePixels"] as const)
    : (["codePixels", "keyPixels"] as const)) {
    job.set({ pixelPairs: pairs, pointCount: count });
    await job.run({ kernel, tasks });
    pairs = await sortPairs(job, pairs, count);
  }
  const address = job.allocate(16 * count);
  job.set({ pixelPairs: pairs, points: address });
  await job.run({ kernel: "placePixels", tasks });
  job.free(list, codeTables, ...(listsBalls ? [pairs] : []));
  return { address, count, pairs };
}

/** Builds the tree for the kernels that search it, and gives the address of its nodes. */
export function buildPixelTree(job: MeasureJob, { address, count }: StoredPoints): Promise<number> {
  job.set({ points: address, pointCount: count });
  return buildBoxTree(job, pixelLeaves(count), "boundPixels");
}
