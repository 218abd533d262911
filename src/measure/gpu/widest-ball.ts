// Finds each pixel's widest covering ball by a tree search. This is faster for wide balls, since
// painting them costs their total cross-section.
import { type Slice, subslice } from "../../gpu/buffers.js";
import { LARGEST_WORD } from "../../gpu/flags.js";
import type { DeviceGrid } from "../../gpu/grids.js";
import { type GpuJob, GROUP_SIZE } from "../../gpu/job.js";
import { inPacedParts } from "../../gpu/pacing.js";
import { forEachSpan, type Paged } from "../../gpu/paged.js";
import { LEAF_CELLS } from "../kernels/layout.js";
import { boundExcesses, placeSites, searchBalls, sumSections } from "../shaders.generated.js";
import { buildPixelTree, POINT_BYTES, storePoints } from "./pixel-tree.js";
import type { openBox } from "./boxes.js";

/** A list of pairs: the index of each ball's centre, and its squared radius. */
export interface Balls {
  readonly listed: Slice;
  readonly count: number;
  readonly weights: readonly number[];
  readonly peak: number;
  /** Runs a pass on the squares around the centres. */
  readonly dispatch: ReturnType<typeof openBox>;
}

/** Painting this many columns takes about as long as the search from one pixel. */
const COLUMNS_PER_SEARCH = 800;
/** The balls from which the cost of painting is estimated. */
const SAMPLE_BALLS = 2 ** 14;
/** The pixels of the first submission. */
const FIRST_PIXELS = 2 ** 16;

export async function isSearchFaster(
  job: GpuJob,
  grid: DeviceGrid,
  { listed, count, weights, peak }: Balls,
): Promise<boolean> {
  const [size, stretch] = [grid.size.slice(1), weights.slice(1).map((one) => 2 / Math.sqrt(one))];
  const [height, width] = size.map((side, axis) => Math.min(side, Math.sqrt(peak) * stretch[axis]));
  const budget = COLUMNS_PER_SEARCH * grid.cells;
  if (count * height * width <= budget) return false;
  const [step, sums] = [Math.ceil(count / SAMPLE_BALLS), job.scratch(4 * GROUP_SIZE)];
  job.dispatch(sumSections, 1, { balls: listed, sums, sections: { size, stretch, count, step } });
  const parts = await job.download(sums, new Float32Array(GROUP_SIZE));
  return step * parts.reduce((sum, part) => sum + part) > budget;
}

/** Raises each foreground pixel of `result` to the square of the widest of these balls that covers it. */
export async function raiseBySearch(
  job: GpuJob,
  { array, size, cells }: DeviceGrid,
  { listed, count, weights, dispatch }: Balls,
  result: Paged,
): Promise<void> {
  const mostSteps = weights.map((weight) => Math.floor(Math.sqrt(LARGEST_WORD / weight)));
  const spans: { length: number; origin: number; squares: Slice; painted: Slice }[] = [];
  forEachSpan(job, cells, (length, span, origin) =>
    spans.push({ length, origin, squares: span(array, 4), painted: span(result, 4) }),
  );
  const ballsPerTree = 2 ** Math.floor(Math.log2(job.context.bindingBytes / POINT_BYTES));
  for (let done = 0; done < count; done += ballsPerTree) {
    await job.scoped(async () => {
      const some = Math.min(ballsPerTree, count - done);
      const list = { listed: subslice(listed, 8 * done, 8 * some), count: some, listsBalls: true };
      const boxes = buildPixelTree(job, storePoints(job, size, list));
      const tree = { ...boxes, sites: job.scratch(32 * boxes.tree.leaves) };
      dispatch(placeSites, { ...tree, placing: { ...boxes.tree, size, weights } }, { LEAF_CELLS });
      for (let nodes = boxes.tree.leaves; nodes >= 1; nodes /= 2) {
        job.forEach(boundExcesses, nodes, { ...tree, metric: { weights } }, { LEAF_CELLS });
      }
      for (const { length, origin, ...arrays } of spans) {
        await inPacedParts(job, length, FIRST_PIXELS, (first, pixels) => {
          const search = { size, weights, mostSteps, origin, first };
          const args = { ...tree, ...arrays, search };
          job.forEach(searchBalls, pixels, args, { LEAF_CELLS });
        });
      }
    });
  }
}
