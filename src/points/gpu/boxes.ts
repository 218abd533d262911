// `inBox`: lists pairs of index and box, and sorts them by both.
import { resultArray } from "../../core/options.js";
import type { Slice } from "../../gpu/buffers.js";
import type { Arguments } from "../../gpu/encoder.js";
import type { GpuJob } from "../../gpu/job.js";
import { ifFits } from "../../gpu/output.js";
import { scan } from "../../gpu/scan.js";
import { sortPairs } from "../../gpu/sort.js";
import type { IndexLists } from "../octree.js";
import { checkPairs } from "../plan.js";
import { searchBoxes, turnPairs } from "../shaders.generated.js";
import { cutRows, type Rows } from "./queries.js";
import { type Tree, treeArguments } from "./tree.js";
import { cutLists } from "./within.js";

/** The size of a `QueryBox` in float64 numbers. Its three parts start at 0, 4 and 8. */
const BOX_NUMBERS = 12;
const FARTHEST = 2 ** 61;
/**
 * Each box's search is split over ranges of the tree, each at least `SHORTEST_SHARE` long, until
 * there are this many invocations.
 */
const BUSY_LANES = 2 ** 16;
const SHORTEST_SHARE = 64;

function packBoxes({ frame, dimensions }: Tree, corners: Float64Array, rows: Rows): Float64Array {
  const exact = new Float64Array(BOX_NUMBERS * rows.count);
  const rough = new Float32Array(exact.buffer);
  for (let box = 0; box < rows.count; box++) {
    for (const [side, outward] of [-1, 1].entries()) {
      for (let axis = 0; axis < 3; axis++) {
        const at = (2 * (rows.first + box) + side) * dimensions + axis;
        const given = axis < dimensions ? corners[at] : 0;
        // Adding 0 turns -0 into 0.
        const corner = Number.isNaN(given) ? -outward * Infinity : given + 0;
        const local = (corner - frame.origin[axis]) / 2 ** frame.exponent;
        const cut = Math.min(Math.max(local, -FARTHEST), FARTHEST);
        exact[BOX_NUMBERS * box + 4 * side + axis] = corner;
        rough[2 * (BOX_NUMBERS * box + 8) + 4 * side + axis] =
          cut + outward * (Math.abs(cut) * 2 ** -21 + 2 ** -99);
      }
    }
  }
  return exact;
}

interface Counted {
  readonly shares: number;
  readonly counts: Slice;
  readonly args: Arguments;
}

async function countShares(
  job: GpuJob,
  tree: Tree,
  corners: Float64Array,
  rows: Rows,
): Promise<Counted> {
  const length = Math.max(Math.ceil((tree.finite * rows.count) / BUSY_LANES), SHORTEST_SHARE);
  const shares = Math.max(Math.ceil(tree.finite / length), 1);
  const counts = job.scratch(4 * shares * rows.count);
  const args = {
    ...treeArguments(tree),
    boxes: await job.table(packBoxes(tree, corners, rows)),
    shares: { count: shares, length: Math.min(length, tree.finite) },
    counts,
  };
  job.forEach(searchBoxes, shares * rows.count, args, { FULL: tree.full, LISTS: false });
  return { shares, counts, args };
}

export async function inBox(
  job: GpuJob,
  tree: Tree,
  corners: Float64Array,
  out: unknown,
): Promise<IndexLists> {
  const boxCount = corners.length / (2 * tree.dimensions);
  const mostBoxes = Math.min(Math.floor(job.context.bindingBytes / (8 * BOX_NUMBERS)), 2 ** 20);
  const batches = cutRows(boxCount, mostBoxes);
  const offsets = resultArray(
    "uint32",
    boxCount + 1,
    ifFits(out, "offsets", "uint32", boxCount + 1),
    (array) => array,
  ).fill(0, 0, 1);
  const only = batches.length === 1 ? await countShares(job, tree, corners, batches[0]) : undefined;
  const counted = async (rows: Rows): Promise<Counted> =>
    rows.count === boxCount ? only! : countShares(job, tree, corners, rows);
  let total = 0;
  for (const rows of batches) {
    await job.scoped(async () => {
      const { shares, counts } = await counted(rows);
      (await job.readWords(counts, shares * rows.count)).forEach((count, item) => {
        offsets[rows.first + Math.floor(item / shares) + 1] = total += count;
      });
    });
  }
  checkPairs(total, 4, "ask for fewer boxes at a time");

  const used = ifFits(out, "indices", "int32", total);
  const indices = resultArray("int32", total, used, (array) => array);
  const parts = batches.flatMap(({ first, count }) =>
    cutLists(first, offsets.subarray(first, first + count + 1), job.context.bindingBytes / 8),
  );
  for (const part of parts.filter(({ pairs }) => pairs > 0)) {
    await job.scoped(async () => {
      const { shares, counts, args } = await counted(part);
      let pairs = job.scratch(8 * part.pairs);
      const constants = { FULL: tree.full, LISTS: true };
      scan(job, counts, shares * part.count);
      job.forEach(searchBoxes, shares * part.count, { ...args, pairs }, constants);
      pairs = sortPairs(job, pairs, part.pairs, Math.log2(tree.size));
      job.forEach(turnPairs, part.pairs, { pairs });
      pairs = sortPairs(job, pairs, part.pairs, Math.log2(part.count));
      const values = job.allocate(4 * part.pairs);
      job.forEach(turnPairs, part.pairs, { pairs, values }, { VALUES: true });
      await job.download(values, indices.subarray(part.firstPair, part.firstPair + part.pairs));
    });
    job.progress((part.firstPair + part.pairs) / total);
  }
  return { offsets, indices };
}
