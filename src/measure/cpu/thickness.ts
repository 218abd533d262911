import { checkGrid, type GridLayout } from "../../core/grid.js";
import type { Metric } from "../../core/metric.js";
import { coversOf } from "../covers.js";
import { PLAIN_KEYS } from "../keys.js";
import { listOnBoxes, type MeasureJob } from "./boxes.js";
import { isSearchFaster, searchBalls } from "./widest-ball.js";

const COVER_ROWS = 2 ** 16;
/** The cells that one task paints stay in a core's own cache. */
const TASK_CELLS = 2 ** 17;

/** Sorts the balls by layer into the kernels' memory. */
function storeBalls(job: MeasureJob, pairs: Uint32Array, count: number, layerCells: number): void {
  const [balls, layers] = [job.allocate(pairs.byteLength), job.allocate(8 * count + 4)];
  const [sorted, facts] = [
    job.heap.view("uint32", balls, pairs.length),
    job.heap.view("uint32", layers, 2 * count + 1).fill(0),
  ];
  for (let at = 0; at < pairs.length; at += 2) {
    const layer = (pairs[at] / layerCells) | 0;
    facts[2 * layer]++;
    facts[2 * layer + 1] = Math.max(facts[2 * layer + 1], pairs[at + 1]);
  }
  for (let layer = 1; layer <= count; layer++) facts[2 * layer] += facts[2 * layer - 2];
  for (let at = pairs.length - 2; at >= 0; at -= 2) {
    const to = 2 * --facts[2 * ((pairs[at] / layerCells) | 0)];
    sorted[to] = pairs[at];
    sorted[to + 1] = pairs[at + 1];
  }
  job.set({ balls, layers });
}

/**
 * `data` holds 32-bit squared distances, of which `peak` is the highest. They are replaced by the
 * thickness.
 */
export async function paintThickness(
  job: MeasureJob,
  { shape, size, cells }: GridLayout,
  { weights, unit }: Metric,
  peak: number,
  data: Float32Array,
): Promise<void> {
  const { table, shift } = await coversOf(weights, size, peak, COVER_ROWS, () =>
    job.yieldToEventLoop(),
  );
  const covers = job.allocate(table.byteLength);
  job.write(covers, table);
  const [weightZ, weightY, weightX] = weights;
  job.set({ covers, coverShift: shift, weightZ, weightY, weightX, scale: 2 * unit });
  const grid = checkGrid({ data: new Uint32Array(data.buffer, data.byteOffset, cells), shape });
  const squares = { grid, keying: PLAIN_KEYS };
  const pairs = await listOnBoxes(job, squares, "listBalls", 0.3);
  const balls = { pairs, size, weights };
  if (isSearchFaster(balls)) return searchBalls(job, balls, data);
  const layerCells = cells / shape[0];
  storeBalls(job, pairs, shape[0], layerCells);
  const layersPerTask = Math.ceil(TASK_CELLS / layerCells);
  const taskCells = layersPerTask * layerCells;
  job.set({ layersPerTask });
  await job.run({
    kernel: "paintBalls",
    tasks: Math.ceil(cells / taskCells),
    share: 1,
    slotBytes: 4 * taskCells + 16,
    results: (task, slot) => [[slot, data.subarray(task * taskCells, (task + 1) * taskCells)]],
  });
}
