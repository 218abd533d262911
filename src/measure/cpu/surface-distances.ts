import { allocate } from "../../core/dtype.js";
import { TASK_QUERIES } from "../kernels/layout.js";
import {
  pairSegments,
  searchMetricOf,
  type Segments,
  segmentsOf,
  type SurfaceSquares,
} from "../surfaces.js";
import { wordOf } from "../tally.js";
import { buildBoxTree, type StoredPoints, storePoints } from "./box-tree.js";
import { listOnBoxes, type MeasureJob } from "./boxes.js";
import type { KeyedGrid } from "./keys.js";

type Surface = Segments & StoredPoints;

async function surfaceOf(job: MeasureJob, labels: KeyedGrid): Promise<Surface> {
  const pairs = await listOnBoxes(job, labels, "listSurfaces", 0.15);
  const [keys, cells] = [wordOf(pairs, 0, 2), wordOf(pairs, 1, 2)];
  const { order, ...points } = await storePoints(job, labels.grid.size, { cells, keys });
  for (let at = 0; at < order.length; at++) keys[at] = pairs[2 * order[at]];
  return { ...segmentsOf(labels.keying, keys, 1), ...points };
}

async function search(
  job: MeasureJob,
  from: Surface,
  to: Surface,
  share: number,
): Promise<SurfaceSquares> {
  const rows = pairSegments(from, to);
  const [segments, nodes] = [job.allocate(rows.byteLength), buildBoxTree(job, to)];
  job.write(segments, rows);
  job.set({ queries: from.address, queryCount: from.count });
  job.set({ segments, segmentCount: from.labels.length });
  const squares = allocate("float32", from.count);
  await job.run({
    kernel: "findNearest",
    tasks: Math.ceil(from.count / TASK_QUERIES),
    share,
    slotBytes: 4 * (TASK_QUERIES + 3),
    drain: (task, slot) =>
      job.read(slot, squares.subarray(task * TASK_QUERIES, (task + 1) * TASK_QUERIES)),
  });
  job.free(segments, nodes);
  return { ...from, squares };
}

export async function surfaceSquaresOnCpu(
  job: MeasureJob,
  first: KeyedGrid,
  second: KeyedGrid,
): Promise<SurfaceSquares[]> {
  const [one, other] = [await surfaceOf(job, first), await surfaceOf(job, second)];
  const [weightZ, weightY, weightX] = searchMetricOf(first.grid).weights;
  job.set({ weightZ, weightY, weightX });
  return [await search(job, one, other, 0.5), await search(job, other, one, 1)];
}
