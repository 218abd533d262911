import { cellsIn, triple } from "../../core/boxes.js";
import { allocate } from "../../core/dtype.js";
import { toTriple, type Triple } from "../../core/grid.js";
import { highestSquare } from "../../core/metric.js";
import { rowFinder } from "../../core/sorted.js";
import type { RegionTable } from "../../core/table.js";
import {
  boundsOf,
  FACE_CONTACTS,
  GAP_WORDS,
  gapMetricOf,
  gapsOfContacts,
  squareOfGap,
} from "../gaps.js";
import { NEAR_BLOCK_BITS, TASK_QUERIES } from "../kernels/layout.js";
import { buildPixelTree, storePoints } from "./pixel-tree.js";
import { listOnBoxes, type MeasureJob } from "./boxes.js";
import type { KeyedGrid } from "./keys.js";
import { tallyOnCpu } from "./tally.js";

/** How far the first round looks, in a pixel's shortest sides, and how much farther each next one. */
const [FIRST_REACH, GROWTH] = [8, 4];
/** More than the relative error of a square in float32. */
const SLACK = 1.0001;

const blocksOf = (size: Triple): Triple =>
  triple((axis) => ((size[axis] - 1) >> NEAR_BLOCK_BITS) + 1);

/** Flags the blocks within `margins` of the box of any label with a bound. Gives undefined if that would cost more than it saves. */
function blocksNear(
  { boxMin, boxMax }: RegionTable,
  bounds: Float32Array,
  size: Triple,
  margins: Triple,
): Uint8Array | undefined {
  const [blocks, axes] = [blocksOf(size), boxMin.length / bounds.length];
  const isNear = allocate("uint8", cellsIn(blocks));
  for (let row = 0, flagged = 0; row < bounds.length; row++) {
    if (bounds[row] === 0) continue;
    const [low, high] = [boxMin, boxMax].map((ends) =>
      toTriple([...ends.subarray(axes * row, axes * (row + 1))], 0),
    );
    const first = triple((axis) => Math.max(low[axis] - margins[axis], 0) >> NEAR_BLOCK_BITS);
    const last = triple(
      (axis) => Math.min(high[axis] + margins[axis], size[axis] - 1) >> NEAR_BLOCK_BITS,
    );
    flagged += cellsIn(triple((axis) => last[axis] - first[axis] + 1));
    if (flagged > isNear.length) return undefined;
    for (let z = first[0]; z <= last[0]; z++) {
      for (let line = z * blocks[1] + first[1]; line <= z * blocks[1] + last[1]; line++)
        isNear.fill(1, line * blocks[2] + first[2], line * blocks[2] + last[2] + 1);
    }
  }
  return isNear;
}

/** The surface pixels in flagged blocks, or all, as pairs of a pixel and its label's row. */
async function pointsIn(
  job: MeasureJob,
  labels: KeyedGrid,
  keys: Uint32Array,
  isNear: Uint8Array | undefined,
): Promise<Uint32Array> {
  const nearBlocks = isNear ? job.allocate(isNear.length) : 0;
  if (isNear) job.write(nearBlocks, isNear);
  job.set({ nearBlocks });
  const [points, rowOf] = [
    await listOnBoxes(job, labels, "listNearSurfaces", 0.2),
    rowFinder(keys),
  ];
  job.free(nearBlocks);
  for (let at = 0; at < points.length; at += 2) {
    const row = rowOf(points[at]);
    points[at] = points[at + 1];
    points[at + 1] = row;
  }
  return points;
}

/** Lowers `gaps` by what the search finds among these points. */
async function search(
  job: MeasureJob,
  size: Triple,
  listed: Uint32Array,
  firstBounds: Float32Array,
  gaps: Uint32Array,
): Promise<void> {
  const points = await storePoints(job, size, { listed, listsBalls: true });
  const [nodes, bounds] = [await buildPixelTree(job, points), job.allocate(firstBounds.byteLength)];
  job.write(bounds, firstBounds);
  job.set({ bounds });
  await job.run({
    kernel: "findGaps",
    tasks: Math.ceil(points.count / TASK_QUERIES),
    share: 0.7,
    slotBytes: 16 * (TASK_QUERIES + 1),
    drain(_, slot) {
      const found = job.heap.view("uint32", slot + 16, 4 * job.heap.view("uint32", slot, 1)[0]);
      for (let at = 0; at < found.length; at += 4) {
        const to = GAP_WORDS * found[at];
        const lead =
          found[at + 1] - gaps[to] || found[at + 2] - gaps[to + 1] || found[at + 3] - gaps[to + 2];
        if (lead > 0)
          for (let word = 0; word < GAP_WORDS; word++) gaps[to + word] = found[at + 1 + word];
      }
    },
  });
  job.free(points.address, nodes, bounds);
}

/** Gives `GAP_WORDS` for each row of the table, whose keys are `keys`. */
export async function gapsOnCpu(
  job: MeasureJob,
  labels: KeyedGrid,
  table: RegionTable,
  keys: Uint32Array,
): Promise<Uint32Array> {
  const [{ grid }, metric] = [labels, gapMetricOf(labels.grid)];
  const [weightZ, weightY, weightX] = metric.weights;
  const gaps = gapsOfContacts(
    await tallyOnCpu(job, FACE_CONTACTS, labels, undefined, { share: 0.2 }),
    keys,
    grid,
  );
  for (let reach = FIRST_REACH ** 2 * Math.min(weightZ, weightY, weightX); ; reach *= GROWTH ** 2) {
    const bounds = boundsOf(gaps, reach * SLACK);
    if (!bounds.some(Boolean)) return gaps;
    const margins = triple((axis) => Math.ceil(Math.sqrt(reach / metric.weights[axis])));
    const isNear =
      reach < highestSquare(metric, grid.size)
        ? blocksNear(table, bounds, grid.size, margins)
        : undefined;
    job.set({ weightZ, weightY, weightX });
    const points = await pointsIn(job, labels, keys, isNear);
    await search(job, grid.size, points, isNear ? bounds : boundsOf(gaps, Infinity), gaps);
    if (!isNear) return gaps;
    // Beyond the reach, a nearer label may have been left out.
    bounds.forEach((bound, row) => {
      if (bound > 0 && squareOfGap(gaps, row) > reach)
        gaps.fill(0, GAP_WORDS * row, GAP_WORDS * (row + 1));
    });
  }
}
