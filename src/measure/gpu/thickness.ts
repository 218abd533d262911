import { cellsIn, ORIGIN } from "../../core/boxes.js";
import type { Metric } from "../../core/metric.js";
import type { Slice } from "../../gpu/buffers.js";
import { LARGEST_WORD } from "../../gpu/flags.js";
import type { DeviceGrid } from "../../gpu/grids.js";
import type { GpuJob } from "../../gpu/job.js";
import { inPacedParts } from "../../gpu/pacing.js";
import { forEachSpan, type Paged } from "../../gpu/paged.js";
import { coversOf } from "../covers.js";
import { COVER_WORDS } from "../kernels/layout.js";
import { PLAIN_KEYS } from "../keys.js";
import {
  findPeak,
  findOccluders,
  finishThickness,
  listBalls,
  paintBalls,
} from "../shaders.generated.js";
import { boxesOf, halvesOf, openBox } from "./boxes.js";
import { isSearchFaster, raiseBySearch } from "./widest-ball.js";

const COVER_ROWS = 2 ** 16;
/** The list has room for one ball in this many cells. A box with more is halved. */
const CELLS_PER_BALL = 4;
const LEAST_BALLS = 256;
/** The cells that the first submission may paint. */
const FIRST_CELLS = 2 ** 30;
const LANES = 64;

function paint(
  job: GpuJob,
  { size, cells }: DeviceGrid,
  weights: readonly number[],
  lists: Record<"balls" | "occluders", Slice>,
  range: { firstBall: number; endBall: number },
  result: Paged,
): void {
  const pageCells = result.pageBytes / 4;
  result.pages.forEach((painted, index) => {
    const page = [index * pageCells, Math.min((index + 1) * pageCells, cells)];
    const args = { ...lists, painted, painting: { size, weights, page, ...range } };
    job.dispatch(paintBalls, range.endBall - range.firstBall, args, { LANES });
  });
}

async function paintAll(
  job: GpuJob,
  grid: DeviceGrid,
  metric: Metric,
  peak: number,
  result: Paged,
): Promise<void> {
  const { bindingBytes } = job.context;
  const mostRows = Math.min(COVER_ROWS, bindingBytes / (4 * COVER_WORDS));
  const { table, shift } = await coversOf(metric.weights, grid.size, peak, mostRows, () =>
    job.yieldToEventLoop(),
  );
  const room = Math.min(Math.ceil(grid.cells / CELLS_PER_BALL) + LEAST_BALLS, bindingBytes / 8 - 2);
  const args = {
    covers: await job.table(table),
    covering: { shift },
    listed: job.scratch(8 * room),
    listLength: job.scratch(4),
  };
  const weights = metric.weights.map((weight) => Math.min(weight, LARGEST_WORD));
  const widest = grid.size.map((side, axis) =>
    Math.min(side, 2 * Math.sqrt(peak / weights[axis]) + 1),
  );
  const squares = { grid, keying: PLAIN_KEYS };
  const waiting = boxesOf(job, squares, { start: ORIGIN, size: grid.size });
  for (const page of result.pages) job.clear(page);
  while (waiting.length > 0) {
    const box = waiting.pop()!;
    job.clear(args.listLength);
    await job.scoped(async () => {
      const dispatch = openBox(job, box, squares);
      dispatch(listBalls, args);
      const [count] = await job.readWords(args.listLength, 1);
      if (count > room) return void waiting.push(...halvesOf(box));
      const listed = { listed: args.listed, count, weights, peak, dispatch };
      if (await isSearchFaster(job, grid, listed)) return raiseBySearch(job, grid, listed, result);
      const lists = { balls: args.listed, occluders: job.scratch(8 * count) };
      dispatch(findOccluders, { ...lists, occlusion: { count } });
      await inPacedParts(job, count, FIRST_CELLS / cellsIn(widest), (firstBall, balls) =>
        paint(job, grid, weights, lists, { firstBall, endBall: firstBall + balls }, result),
      );
    });
  }
}

/** `grid` holds squared distances of 32 bits, with all bits set where there is no site. */
export async function paintThickness(
  job: GpuJob,
  grid: DeviceGrid,
  metric: Metric,
  result: Paged,
): Promise<void> {
  const highest = job.zeros(4);
  forEachSpan(job, grid.cells, (count, span) =>
    job.forEach(findPeak, count, { squares: span(grid.array, 4), peak: highest }),
  );
  const [peak] = await job.readWords(highest, 1);
  const finishing = { scale: 2 * metric.unit, isInfinite: peak === LARGEST_WORD };
  if (!finishing.isInfinite) await paintAll(job, grid, metric, peak, result);
  forEachSpan(job, grid.cells, (count, span) =>
    job.forEach(finishThickness, count, { painted: span(result, 4), finishing }),
  );
}
