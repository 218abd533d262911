// Finds the points that lie off a cloud's surfaces. PCL's rule cuts at a quantile of the cloud's own
// spread, and so removes some of even a clean cloud. This one compares distances by their ratio.
import { checkCloud, type Cloud, type HostCloud, type Points } from "../../core/cloud.js";
import { allocate } from "../../core/dtype.js";
import { type CallOptions, checkKeys, checkPositive } from "../../core/options.js";
import { rowsSetIn } from "../../cpu/rows.js";
import { excludedPoints, usablePositions } from "./excluded.js";
import { finiteMask, inBoth, inverted } from "./masks.js";

type Control = Omit<CallOptions, "out">;
type Rows = { indices: Int32Array; distances: Float32Array };

interface Tree {
  nearest(queries: Points, options: Control & { k: number }): Promise<Rows>;
  dispose(): void;
}

interface Searcher<T> {
  buildOctree(points: Points, options: Control): Promise<T>;
  outliers(
    tree: NoInfer<T>,
    options: Control & { radius: number; minNeighbors: number },
  ): Promise<Uint8Array>;
}

/**
 * A point's gap is its distance to the neighbour of some `rank`, and is compared with the gaps of the
 * points `around` it. The first scale finds single points, and the second small groups.
 */
const SCALES = [
  { rank: 4, around: 16 },
  { rank: 24, around: 64 },
];
/**
 * A point counts as scattered noise if it lies on no surface and is this many times as sparse again
 * as the cloud. Comparing it with its neighbours would not find it, since they are just as sparse.
 */
const SCATTERED = 4;
/** Points whose `solidity` is above this fill a volume. */
const SOLID = 0.3;
const SAMPLE_POINTS = 2048;
const POINTS_AT_ONCE = 2 ** 16;
const UNKNOWN = -1;

/** The determinant of the points' covariance, as a share of that of a ball with the same variance. */
function solidity({ positions }: HostCloud, indices: Int32Array): number {
  const offsets = [0, 1, 2].map((axis) => {
    const values = new Float64Array(indices).map((point) => positions[3 * point + axis]);
    const mean = values.reduce((sum, value) => sum + value) / values.length;
    return values.map((value) => value - mean);
  });
  const [[xx, xy, xz], [, yy, yz], [, , zz]] = offsets.map((a) =>
    offsets.map((b) => a.reduce((sum, value, at) => sum + value * b[at], 0)),
  );
  const determinant =
    xx * (yy * zz - yz * yz) - xy * (xy * zz - yz * xz) + xz * (xy * yz - yy * xz);
  return determinant / ((xx + yy + zz) / 3) ** 3;
}

/** The searches of one scale. It finds each point's gap only when that is needed, and only once. */
class Gaps {
  private readonly known: Float32Array;

  constructor(
    private readonly cloud: HostCloud,
    private readonly tree: Tree,
    private readonly rank: number,
    private readonly signal: AbortSignal | undefined,
  ) {
    this.known = allocate("float32", cloud.size).fill(UNKNOWN);
  }

  /** Each row starts with the point itself. */
  nearest(points: ArrayLike<number>, others: number): Promise<Rows> {
    const { positions, dtype, dimensions } = this.cloud;
    const queries = allocate(dtype, 3 * points.length);
    for (let at = 0; at < queries.length; at++)
      queries[at] = positions[3 * points[Math.floor(at / 3)] + (at % 3)];
    return this.tree.nearest(
      { positions: queries, stride: 3, dimensions },
      { k: others + 1, signal: this.signal },
    );
  }

  /** Returns the gaps by point index. Only those of `points` are certain to have been computed. */
  async find(points: Int32Array | Uint32Array): Promise<Float32Array> {
    const { known, rank } = this;
    const missing: number[] = [];
    for (let at = 0; at < points.length; at++) {
      if (known[points[at]] !== UNKNOWN) continue;
      known[points[at]] = 0;
      missing.push(points[at]);
    }
    for (let first = 0; first < missing.length; first += POINTS_AT_ONCE) {
      const batch = missing.slice(first, first + POINTS_AT_ONCE);
      const { distances } = await this.nearest(batch, rank);
      batch.forEach((point, row) => (known[point] = distances[row * (rank + 1) + rank]));
    }
    return known;
  }
}

/** Whether a point's gap is over `ratio` times those of most others in its row. */
function standsApart(row: Int32Array, gap: number, gaps: Float32Array, ratio: number): boolean {
  let denser = 0;
  for (let at = 1; at < row.length; at++) if (gap > ratio * gaps[row[at]]) denser++;
  return 2 * denser >= row.length || gap === Infinity;
}

/**
 * Returns 1 for each stray point: a point or small group whose neighbours are `ratio` (3) times as
 * far away as is usual, both in the cloud and nearby; scattered noise; and any point that is not
 * finite. Withheld points and those classed as noise are ignored, and get 0.
 */
export async function strayPoints<T extends Tree>(
  engine: Searcher<T>,
  file: Pick<Cloud, "positions" | "attributes" | "dimensions">,
  options?: Control & { ratio?: number },
): Promise<Uint8Array> {
  const {
    ratio = 3,
    signal,
    onProgress,
  } = checkKeys("strayPoints", options, ["ratio", "signal", "onProgress"]);
  checkPositive("ratio", ratio);
  const points = { positions: usablePositions(file), stride: 3, dimensions: file.dimensions };
  const cloud = checkCloud(points);
  const { positions, dimensions } = cloud;
  const isFinite = finiteMask(positions, dimensions);
  const [flags, finite] = [inverted(isFinite), rowsSetIn(isFinite)];
  const count = Math.min(finite.length, SAMPLE_POINTS);
  const sample = new Int32Array(count).map(
    (_, at) => finite[Math.floor((at * finite.length) / count)],
  );
  const tree = await engine.buildOctree(points, { signal });
  try {
    const scales = SCALES.filter(({ rank }) => finite.length > 2 * rank);
    const searches = scales.map(({ rank }) => new Gaps(cloud, tree, rank, signal));
    for (const [step, { rank, around: wanted }] of scales.entries()) {
      const [search, around] = [searches[step], Math.min(wanted, finite.length - 1)];
      const gaps = await search.find(sample);
      const usual = Float32Array.from(sample, (point) => gaps[point]).filter((gap) => gap > 0);
      const radius = ratio * usual.sort()[usual.length >> 1];
      if (!Number.isFinite(radius)) continue;
      const isSparse = await engine.outliers(tree, { radius, minNeighbors: rank, signal });
      let suspects = rowsSetIn(inBoth(isSparse, inverted(flags))!);
      await search.find(suspects);
      if (step > 0) {
        // The points of a stray group are much closer to each other than to the rest. Testing that
        // first saves most sparse points the long search.
        const inner = await searches[0].find(suspects);
        suspects = suspects.filter((point) => gaps[point] > ratio * inner[point]);
      }
      for (let first = 0; first < suspects.length; first += POINTS_AT_ONCE) {
        const batch = suspects.subarray(first, first + POINTS_AT_ONCE);
        const { indices } = await search.nearest(batch, around);
        await search.find(indices);
        batch.forEach((point, at) => {
          const row = indices.subarray(at * (around + 1), (at + 1) * (around + 1));
          const mayBeScattered = step === 0 && dimensions === 3 && gaps[point] > SCATTERED * radius;
          flags[point] = Number(
            standsApart(row, gaps[point], gaps, ratio) ||
              (mayBeScattered && solidity(cloud, row) > SOLID),
          );
        });
      }
      if (step + 1 < scales.length) onProgress?.((step + 1) / scales.length);
    }
  } finally {
    tree.dispose();
  }
  const excluded = excludedPoints(file);
  onProgress?.(1);
  return inBoth(flags, excluded && inverted(excluded))!;
}
