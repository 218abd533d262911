// Finds each pixel's widest covering ball by a tree search. This is faster for wide balls, since
// painting them costs their total volume.
import { cellsIn } from "../../core/boxes.js";
import type { Triple } from "../../core/grid.js";
import { LEAF_CELLS, TASK_PIXELS } from "../kernels/layout.js";
import { pixelLeaves } from "../surfaces.js";
import { buildPixelTree, type StoredPoints, storePoints } from "./pixel-tree.js";
import type { MeasureJob } from "./boxes.js";

export interface Balls {
  /** The index of each ball's centre, and its squared radius. */
  readonly pairs: Uint32Array;
  readonly size: Triple;
  readonly weights: Triple;
}

/** Painting this many pixels takes about as long as the search from one pixel, and from one voxel. */
const [PAINTED_PER_PIXEL, PAINTED_PER_VOXEL] = [400, 2000];
/** The balls from which the cost of painting is estimated. */
const SAMPLE_BALLS = 2 ** 14;

export function isSearchFaster({ pairs, size, weights }: Balls): boolean {
  const [[depth, height, width], [perZ, perY, perX]] = [size, weights.map((one) => one ** -0.5)];
  const step = Math.ceil(pairs.length / 2 / SAMPLE_BALLS);
  let painted = 0;
  for (let at = 1; at < pairs.length; at += 2 * step) {
    const across = 2 * Math.sqrt(pairs[at]);
    const section = Math.min(across * perY, height) * Math.min(across * perX, width);
    painted += step * section * Math.min(across * perZ, depth);
  }
  return painted > (depth > 1 ? PAINTED_PER_VOXEL : PAINTED_PER_PIXEL) * cellsIn(size);
}

/** Gives each leaf the site that the slope of the squares at its first ball points to. */
async function storeSites(
  job: MeasureJob,
  { size, weights }: Balls,
  { address, count }: StoredPoints,
  squares: Uint32Array,
): Promise<void> {
  const [leaves, strides] = [pixelLeaves(count), [size[1] * size[2], size[2], 1]];
  const sites = job.allocate(32 * leaves);
  job.set({ sites });
  await job.inSlices(Math.ceil(count / LEAF_CELLS), (first, end) => {
    const points = job.heap.view("uint32", address, 4 * count);
    const found = job.heap.view("int32", sites + 16 * leaves, 4 * leaves);
    for (let leaf = first; leaf < end; leaf++) {
      const ball = 4 * LEAF_CELLS * leaf;
      const cell = points[ball] * strides[0] + points[ball + 1] * strides[1] + points[ball + 2];
      for (let axis = 0; axis < 3; axis++) {
        const own = points[ball + axis];
        const step = own + 1 < size[axis] ? 1 : own > 0 ? -1 : 0;
        const rise = (squares[cell + step * strides[axis]] - squares[cell]) / weights[axis];
        found[4 * leaf + axis] = own - step * Math.round((rise - 1) / 2);
      }
    }
  });
}

/** `data` holds the squared distances, which are replaced by the thickness. */
export async function searchBalls(
  job: MeasureJob,
  balls: Balls,
  data: Float32Array,
): Promise<void> {
  const points = await storePoints(job, balls.size, { listed: balls.pairs, listsBalls: true });
  await buildPixelTree(job, points);
  await storeSites(job, balls, points, new Uint32Array(data.buffer, data.byteOffset, data.length));
  job.kernels.boundExcesses();
  const partOf = (task: number): Float32Array =>
    data.subarray(task * TASK_PIXELS, (task + 1) * TASK_PIXELS);
  await job.run({
    kernel: "searchBalls",
    tasks: Math.ceil(data.length / TASK_PIXELS),
    share: 1,
    slotBytes: 4 * TASK_PIXELS,
    scratchBytes: 128,
    fill: (task, slot) => job.feed(slot, partOf(task)),
    results: (task, slot) => [[slot, partOf(task)]],
  });
}
