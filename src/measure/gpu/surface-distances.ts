import { ORIGIN } from "../../core/boxes.js";
import { allocate } from "../../core/dtype.js";
import type { Slice } from "../../gpu/buffers.js";
import type { GpuJob } from "../../gpu/job.js";
import { LEAF_CELLS } from "../kernels/layout.js";
import { listSurfaces, searchSurfaces } from "../shaders.generated.js";
import {
  leavesFor,
  pairSegments,
  searchMetricOf,
  type Segments,
  segmentsOf,
  type SurfaceSquares,
} from "../surfaces.js";
import { buildBoxTree, POINT_BYTES, type StoredPoints, storePoints } from "./box-tree.js";
import { boxesOf, openBox } from "./boxes.js";
import { checkFits, type DeviceKeys } from "./keys.js";

type Surface = Segments & StoredPoints;

/** The list's initial capacity is one point for this many cells. */
const CELLS_PER_POINT = 8;

async function listCells(
  job: GpuJob,
  labels: DeviceKeys,
  room: number,
): Promise<{ listed: Slice; count: number }> {
  const args = { listed: job.scratch(8 * room), listLength: job.zeros(4) };
  for (const box of boxesOf(job, labels, { start: ORIGIN, size: labels.grid.size })) {
    await job.scoped(() => openBox(job, box, labels)(listSurfaces, args));
  }
  const [count] = await job.readWords(args.listLength, 1);
  if (count <= room) return { listed: args.listed, count };
  checkFits(job, POINT_BYTES * LEAF_CELLS * leavesFor(count), `${count} surface pixels`);
  job.release(args.listed);
  return listCells(job, labels, count);
}

async function surfaceOf(job: GpuJob, labels: DeviceKeys): Promise<Surface> {
  const { size, cells } = labels.grid;
  const room = Math.min(cells / CELLS_PER_POINT, job.context.bindingBytes / POINT_BYTES / 2);
  const { listed, count } = await listCells(job, labels, Math.floor(room));
  const { points, pairs } = storePoints(job, size, { listed, count, listsBalls: false });
  const keys = await job.readWords(pairs, 2 * count);
  job.release(listed, pairs);
  return { ...segmentsOf(labels.keying, keys, 2), points, count };
}

async function search(
  job: GpuJob,
  from: Surface,
  to: Surface,
  weights: readonly number[],
): Promise<SurfaceSquares> {
  const args = {
    ...buildBoxTree(job, to),
    metric: { weights },
    queries: from.points,
    rows: await job.table(pairSegments(from, to)),
    listing: { count: from.labels.length },
    squares: job.scratch(4 * from.count),
  };
  job.forEach(searchSurfaces, from.count, args, { LEAF_CELLS });
  return { ...from, squares: await job.download(args.squares, allocate("float32", from.count)) };
}

export async function surfaceSquaresOnGpu(
  job: GpuJob,
  first: DeviceKeys,
  second: DeviceKeys,
): Promise<SurfaceSquares[]> {
  const [one, other] = [await surfaceOf(job, first), await surfaceOf(job, second)];
  const { weights } = searchMetricOf(first.grid);
  return [await search(job, one, other, weights), await search(job, other, one, weights)];
}
