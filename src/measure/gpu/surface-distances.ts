import { ORIGIN } from "../../core/boxes.js";
import { allocate, type TypedArray } from "../../core/dtype.js";
import type { Slice } from "../../gpu/buffers.js";
import type { GpuJob } from "../../gpu/job.js";
import type { Paged } from "../../gpu/paged.js";
import { LEAF_CELLS } from "../kernels/layout.js";
import { keysOfValues } from "../keys.js";
import { listSurfaces, markSegments, searchSurfaces } from "../shaders.generated.js";
import {
  pixelLeaves,
  pairSegments,
  type Partners,
  percentilePlace,
  rootBetween,
  searchMetricOf,
  type Segments,
  segmentsOf,
  type SurfaceSquares,
} from "../surfaces.js";
import { buildPixelTree, POINT_BYTES, type StoredPoints, storePoints } from "./pixel-tree.js";
import { boxesOf, openBox } from "./boxes.js";
import { checkFits, type DeviceKeys, uploadRows } from "./keys.js";
import { selectOnGpu } from "./ranks.js";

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
  checkFits(job, POINT_BYTES * LEAF_CELLS * pixelLeaves(count), `${count} surface pixels`);
  job.release(args.listed);
  return listCells(job, labels, count);
}

/** The key and the index of each surface pixel, in any order. */
export function listSurfaceCells(job: GpuJob, labels: DeviceKeys): ReturnType<typeof listCells> {
  const most = job.context.bindingBytes / POINT_BYTES / 2;
  return listCells(job, labels, Math.floor(Math.min(labels.grid.cells / CELLS_PER_POINT, most)));
}

async function surfaceOf(job: GpuJob, labels: DeviceKeys): Promise<Surface> {
  const { listed, count } = await listSurfaceCells(job, labels);
  const { points, pairs } = storePoints(job, labels.grid.size, {
    listed,
    count,
    listsBalls: false,
  });
  const keys = await job.readWords(pairs, 2 * count);
  job.release(listed, pairs);
  return { ...segmentsOf(labels.keying, keys, 2), points, count };
}

/** Gives the squared distance from each point of `from` to its label's, or its partner's, points in `to`. */
async function search(
  job: GpuJob,
  from: Surface,
  to: Surface,
  weights: readonly number[],
  partners?: Int32Array,
): Promise<Slice> {
  const args = {
    ...buildPixelTree(job, to),
    metric: { weights },
    queries: from.points,
    rows: await job.table(pairSegments(from, to, partners)),
    listing: { count: from.labels.length },
    squares: job.scratch(4 * from.count),
  };
  job.forEach(searchSurfaces, from.count, args, { LEAF_CELLS });
  return args.squares;
}

export async function surfaceSquaresOnGpu(
  job: GpuJob,
  first: DeviceKeys,
  second: DeviceKeys,
): Promise<SurfaceSquares[]> {
  const [one, other] = [await surfaceOf(job, first), await surfaceOf(job, second)];
  const { weights } = searchMetricOf(first.grid);
  const squaresOf = async (from: Surface, to: Surface): Promise<SurfaceSquares> => ({
    ...from,
    squares: await job.download(
      await search(job, from, to, weights),
      allocate("float32", from.count),
    ),
  });
  return [await squaresOf(one, other), await squaresOf(other, one)];
}

/** A surface whose labels are known, so that its points need not leave the GPU. `owners` has the key of each. */
async function knownSurfaceOf(
  job: GpuJob,
  grid: DeviceKeys,
  labels: TypedArray,
): Promise<Surface & { keys: Uint32Array; owners: Slice }> {
  const { listed, count } = await listSurfaceCells(job, grid);
  const { points, pairs } = storePoints(job, grid.grid.size, { listed, count, listsBalls: false });
  const keys = keysOfValues(grid.keying, labels);
  const marks = { owners: job.scratch(4 * count), starts: job.scratch(4 * keys.length + 4) };
  job.forEach(markSegments, count, { ...(await uploadRows(job, keys)), ...marks, pairs });
  const starts = (await job.readWords(marks.starts, keys.length + 1)).fill(count, keys.length);
  job.release(listed, pairs);
  return { labels, starts, points, count, keys, owners: marks.owners };
}

/** For each of two grids and each of its `labels`, the 95th percentile of the distances to its partner's surface. */
export async function percentilesOnGpu(
  job: GpuJob,
  grids: readonly DeviceKeys[],
  labels: readonly TypedArray[],
  partners: Partners,
): Promise<Float64Array[]> {
  const surfaces = [
    await knownSurfaceOf(job, grids[0], labels[0]),
    await knownSurfaceOf(job, grids[1], labels[1]),
  ];
  const { weights } = searchMetricOf(grids[0].grid);
  const paged = (slice: Slice): Paged => ({ pages: [slice], pageBytes: slice.size });
  const percentiles = [];
  for (const [side, from] of surfaces.entries()) {
    const { keys, starts, count, owners } = from;
    const array = paged(await search(job, from, surfaces[1 - side], weights, partners[side]));
    const places = allocate("float64", keys.length).map((_, row) =>
      percentilePlace(starts[row + 1] - starts[row]),
    );
    const ranks = allocate("uint32", 2 * keys.length).map((_, at) =>
      at % 2 === 0 ? Math.floor(places[at >> 1]) : Math.ceil(places[at >> 1]),
    );
    const squares = await selectOnGpu(
      job,
      paged(owners),
      keys,
      { dtype: "float32", array, cells: count },
      ranks,
    );
    percentiles.push(
      places.map((place, row) => rootBetween(squares[2 * row], squares[2 * row + 1], place)),
    );
  }
  return percentiles;
}
