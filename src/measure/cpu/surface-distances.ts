import { allocateForLoop } from "../../cpu/loops.js";
import { TASK_QUERIES } from "../kernels/layout.js";
import {
  pairSegments,
  type Partners,
  searchMetricOf,
  type Segments,
  segmentsOf,
  type SurfaceSquares,
} from "../surfaces.js";
import { buildPixelTree, type StoredPoints, storePoints } from "./pixel-tree.js";
import { listOnBoxes, type MeasureJob } from "./boxes.js";
import type { KeyedGrid } from "./keys.js";

type Surface = Segments & StoredPoints;

async function surfaceOf(job: MeasureJob, labels: KeyedGrid): Promise<Surface> {
  const listed = await listOnBoxes(job, labels, "listSurfaces", 0.15);
  const { pairs, ...points } = await storePoints(job, labels.grid.size, {
    listed,
    listsBalls: false,
  });
  const segments = segmentsOf(labels.keying, job.heap.view("uint32", pairs, listed.length), 2);
  job.free(pairs);
  return { ...segments, ...points };
}

async function search(
  job: MeasureJob,
  from: Surface,
  to: Surface,
  partners: Int32Array | undefined,
  share: number,
): Promise<SurfaceSquares> {
  const rows = pairSegments(from, to, partners);
  const [segments, nodes] = [job.allocate(rows.byteLength), await buildPixelTree(job, to)];
  job.write(segments, rows);
  job.set({ queries: from.address, queryCount: from.count });
  job.set({ segments, segmentCount: from.labels.length });
  const squares = allocateForLoop("float32", from.count);
  await job.run({
    kernel: "findNearest",
    tasks: Math.ceil(from.count / TASK_QUERIES),
    share,
    slotBytes: 4 * (TASK_QUERIES + 3),
    scratchBytes: 4 * (TASK_QUERIES + 1),
    results: (task, slot) => [
      [slot, squares.subarray(task * TASK_QUERIES, (task + 1) * TASK_QUERIES)],
    ],
  });
  job.free(segments, nodes);
  return { ...from, squares };
}

/** With `partners`, the squares serve only for the 95th percentile of each label. */
export async function surfaceSquaresOnCpu(
  job: MeasureJob,
  first: KeyedGrid,
  second: KeyedGrid,
  partners?: Partners,
): Promise<SurfaceSquares[]> {
  const [one, other] = [await surfaceOf(job, first), await surfaceOf(job, second)];
  const [weightZ, weightY, weightX] = searchMetricOf(first.grid).weights;
  job.set({ weightZ, weightY, weightX, onlyTails: partners !== undefined });
  return [
    await search(job, one, other, partners?.[0], 0.5),
    await search(job, other, one, partners?.[1], 1),
  ];
}
