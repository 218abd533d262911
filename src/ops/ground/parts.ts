// A cloud with wide empty gaps is filtered in parts. A stray point then neither changes the result of
// the others, nor makes them pay for a map that reaches out to it.
import type { HostCloud } from "../../core/cloud.js";
import { allocate } from "../../core/dtype.js";
import { UnionFind } from "../../core/union-find.js";
import { EMPTY, STEPS_UP } from "../../points/unsorted/kernels/layout.js";
import { halved, type Rasters, type Size } from "./filter.js";
import { type Ground, type GroundPlan, MOST_STEPS } from "./plan.js";

/** Points are in one part if a chain of occupied blocks of this many cells joins them. */
const BLOCK_CELLS = 128;
/** A part with fewer points shows no surface. */
const FEWEST_POINTS = 10;
/** The heights that one map can span, in cells. */
const TALLEST = MOST_STEPS / STEPS_UP - 2;

/** The occupied blocks of an endless lattice, numbered as they are met. */
class Blocks {
  private readonly rows = new Map<number, Map<number, number>>();
  private count = 0;

  add(x: number, y: number): number {
    const row = this.rows.get(y) ?? this.rows.set(y, new Map()).get(y)!;
    return row.get(x) ?? row.set(x, this.count++).get(x)!;
  }

  /** The lowest-numbered block of each block's part. Blocks join across corners too. */
  parts(): Uint32Array {
    const sets = new UnionFind(this.count);
    for (const [y, row] of this.rows) {
      for (const [x, block] of row) {
        const others = [
          row.get(x - 1),
          ...[-1, 0, 1].map((by) => this.rows.get(y - 1)?.get(x + by)),
        ];
        for (const other of others) if (other !== undefined) sets.unite(block, other);
      }
    }
    return sets.toRoots();
  }
}

/** A quick test on the map of lowest points. If blocks of half the side are all joined, so are whole ones. */
export async function mayHaveParts<Raster>(
  rasters: Rasters<Raster>,
  lowest: Raster,
  whole: Size,
): Promise<boolean> {
  if (Math.max(whole.width, whole.height) < BLOCK_CELLS) return false;
  let [source, size] = [lowest, whole];
  for (let side = 1; side < BLOCK_CELLS / 2; side *= 2) {
    const target = rasters.allocate(halved(size));
    await rasters.run("halve", size, { target, source });
    if (source !== lowest) rasters.free(source);
    [source, size] = [target, halved(size)];
  }
  const blocks = new Blocks();
  (await rasters.read(source, size)).forEach((height, at) => {
    if (height !== EMPTY) blocks.add(at % size.width, Math.floor(at / size.width));
  });
  rasters.free(source);
  return new Set(blocks.parts()).size > 1;
}

/** Clouds that count as one. They are gone through several times, and need not be in memory together. */
export type Clouds = Iterable<HostCloud>;

function forEachFinite(
  { positions, size, stride }: HostCloud,
  visit: (point: number, x: number, y: number, z: number) => void,
): void {
  for (let point = 0, at = 0; point < size; point++, at += stride) {
    if (0 * positions[at] + 0 * positions[at + 1] + 0 * positions[at + 2] === 0)
      visit(point, positions[at], positions[at + 1], positions[at + 2]);
  }
}

const MEDIAN_BINS = 2 ** 12;

/** The z of this rank, from ever narrower histograms. */
function heightOfRank(clouds: Clouds, rank: number, low: number, high: number): number {
  if (low === high) return low;
  const counts = new Float64Array(MEDIAN_BINS + 1);
  const [lows, highs] = [Infinity, -Infinity].map((far) => counts.map(() => far));
  // Halves keep the span finite.
  const span = high / 2 - low / 2 || 1;
  for (const cloud of clouds) {
    forEachFinite(cloud, (_, __, ___, z) => {
      if (z < low || z > high) return;
      const bin =
        z === high ? MEDIAN_BINS : Math.floor(((z / 2 - low / 2) / span) * (MEDIAN_BINS - 1));
      counts[bin]++;
      lows[bin] = Math.min(lows[bin], z);
      highs[bin] = Math.max(highs[bin], z);
    });
  }
  let [bin, left] = [0, rank];
  while (left >= counts[bin]) left -= counts[bin++];
  return heightOfRank(clouds, left, lows[bin], highs[bin]);
}

/** The heights that count: all, or if no map could span them, those around their median. */
function heightLimits(clouds: Clouds, cellSize: number): { finite: number; limits: number[] } {
  let [low, high, finite] = [Infinity, -Infinity, 0];
  for (const cloud of clouds) {
    forEachFinite(cloud, (_, __, ___, z) => {
      low = Math.min(low, z);
      high = Math.max(high, z);
      finite++;
    });
  }
  if (high - low < TALLEST * cellSize) return { finite, limits: [low, high] };
  const median = heightOfRank(clouds, Math.floor(finite / 2), low, high);
  return { finite, limits: [-1, 1].map((sign) => median + (sign * TALLEST * cellSize) / 2) };
}

/**
 * Gives a function that lists the indices of a cloud's points in each part, by a number that names
 * the part. Stray points are in none. It is undefined if the clouds are one part without strays, or
 * so sparse that half of their points would be strays.
 */
export function partitionOf(
  clouds: Clouds,
  { cellSize, window }: GroundPlan,
): ((cloud: HostCloud) => Map<number, Uint32Array>) | undefined {
  const {
    finite,
    limits: [low, high],
  } = heightLimits(clouds, cellSize);
  const side = Math.max(BLOCK_CELLS * cellSize, 2 * window);
  const [blocks, blockSizes] = [new Blocks(), [] as number[]];
  const forEachBlock = (cloud: HostCloud, visit: (block: number, point: number) => void): void =>
    forEachFinite(cloud, (point, x, y, z) => {
      if (z >= low && z <= high)
        visit(blocks.add(Math.floor(x / side), Math.floor(y / side)), point);
    });
  for (const cloud of clouds)
    forEachBlock(cloud, (block) => (blockSizes[block] = (blockSizes[block] ?? 0) + 1));
  const partOf = blocks.parts();
  const sizes = new Float64Array(partOf.length);
  blockSizes.forEach((points, block) => (sizes[partOf[block]] += points));
  const largest = sizes.reduce((a, b) => Math.max(a, b), 0);
  const isKept = (points: number): boolean => points >= Math.min(FEWEST_POINTS, largest);
  const kept = sizes.reduce((sum, points) => sum + (isKept(points) ? points : 0), 0);
  if (largest === finite || largest < 3 || 2 * kept <= finite) return undefined;
  return (cloud) => {
    const [partAt, counts] = [
      allocate("int32", cloud.size).fill(-1),
      new Uint32Array(sizes.length),
    ];
    forEachBlock(cloud, (block, point) => {
      if (isKept(sizes[partOf[block]])) counts[(partAt[point] = partOf[block])]++;
    });
    const lists = Array.from(counts, (points) =>
      points > 0 ? new Uint32Array(points) : undefined,
    );
    for (let point = cloud.size - 1; point >= 0; point--)
      if (partAt[point] >= 0) lists[partAt[point]]![--counts[partAt[point]]] = point;
    return new Map(lists.flatMap((list, part) => (list ? [[part, list]] : [])));
  };
}

/** The indices of each part's points, as `partitionOf` tells them for one cloud. */
export function findParts(cloud: HostCloud, plan: GroundPlan): Uint32Array[] | undefined {
  const parts = partitionOf([cloud], plan)?.(cloud);
  return parts && [...parts.values()];
}

/** Puts the result of a part's points in their places. */
export function placeResult(found: Ground, indices: Uint32Array, result: Ground): void {
  for (let at = 0; at < indices.length; at++) {
    result.isGround[indices[at]] = found.isGround[at];
    result.height[indices[at]] = found.height[at];
  }
}

/** Fills `result` from the result of each part. `filter` also gets the part's share of the points that are left. */
export async function filterParts(
  { positions, stride, dtype }: HostCloud,
  parts: readonly Uint32Array[],
  result: Ground,
  filter: (part: HostCloud, share: number) => Promise<Ground>,
): Promise<void> {
  result.isGround.fill(0);
  result.height.fill(NaN);
  let left = parts.reduce((sum, { length }) => sum + length, 0);
  for (const indices of parts) {
    const size = indices.length;
    const own = allocate(dtype, 3 * size);
    for (let at = 0; at < size; at++) {
      for (let axis = 0; axis < 3; axis++)
        own[3 * at + axis] = positions[indices[at] * stride + axis];
    }
    const found = await filter(
      { positions: own, size, stride: 3, dimensions: 3, dtype },
      size / left,
    );
    left -= size;
    placeResult(found, indices, result);
  }
}
