// A cloud with wide empty gaps is filtered in parts. A stray point then neither changes the result of
// the others, nor makes them pay for a map that reaches out to it.
import type { HostCloud } from "../../core/cloud.js";
import { allocate } from "../../core/dtype.js";
import { rowsWhere } from "../../core/rows.js";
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

/** The heights that count: all, or if no map could span them, those around their median. */
function heightLimits(
  { positions, stride }: HostCloud,
  finite: Uint32Array,
  cellSize: number,
): number[] {
  let [low, high] = [Infinity, -Infinity];
  for (let at = 0; at < finite.length; at++) {
    low = Math.min(low, positions[finite[at] * stride + 2]);
    high = Math.max(high, positions[finite[at] * stride + 2]);
  }
  if (high - low < TALLEST * cellSize) return [low, high];
  const heights = Float64Array.from(finite, (point) => positions[point * stride + 2]).sort();
  return [-1, 1].map((sign) => heights[heights.length >> 1] + (sign * TALLEST * cellSize) / 2);
}

/**
 * The indices of each part's points. Stray points are in none. It is undefined if the cloud is one
 * part without strays, or so sparse that half of its points would be strays.
 */
export function findParts(
  cloud: HostCloud,
  { cellSize, window }: GroundPlan,
): Uint32Array[] | undefined {
  const { positions, size, stride } = cloud;
  const finite = rowsWhere(size, (point) => {
    const at = point * stride;
    return 0 * positions[at] + 0 * positions[at + 1] + 0 * positions[at + 2] === 0;
  });
  const [low, high] = heightLimits(cloud, finite, cellSize);
  const side = Math.max(BLOCK_CELLS * cellSize, 2 * window);
  const [blocks, blockOf] = [new Blocks(), allocate("int32", finite.length)];
  for (let at = 0; at < finite.length; at++) {
    const first = finite[at] * stride;
    const isStray = positions[first + 2] < low || positions[first + 2] > high;
    blockOf[at] = isStray
      ? -1
      : blocks.add(Math.floor(positions[first] / side), Math.floor(positions[first + 1] / side));
  }
  const partOf = blocks.parts();
  const sizes = new Uint32Array(partOf.length);
  for (let at = 0; at < finite.length; at++) if (blockOf[at] >= 0) sizes[partOf[blockOf[at]]]++;
  const largest = sizes.reduce((a, b) => Math.max(a, b), 0);
  const isKept = (points: number): boolean => points >= Math.min(FEWEST_POINTS, largest);
  const kept = sizes.reduce((sum, points) => sum + (isKept(points) ? points : 0), 0);
  if (largest === finite.length || largest < 3 || 2 * kept <= finite.length) return undefined;
  const parts = Array.from(sizes, (points) =>
    isKept(points) ? new Uint32Array(points) : undefined,
  );
  sizes.fill(0);
  for (let at = 0; at < finite.length; at++) {
    const part = partOf[blockOf[at]];
    if (blockOf[at] >= 0 && parts[part]) parts[part][sizes[part]++] = finite[at];
  }
  return parts.filter((part) => part !== undefined);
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
    for (let at = 0; at < size; at++) {
      result.isGround[indices[at]] = found.isGround[at];
      result.height[indices[at]] = found.height[at];
    }
  }
}
