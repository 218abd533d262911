import { Blocks, type Box, cellsIn, indexIn, triple } from "../../core/boxes.js";
import { bytesOf, isFloat, type TypedArray } from "../../core/dtype.js";
import { checkGrid, type Grid, type HostGrid, type Triple } from "../../core/grid.js";
import { cellTypeOf, writeCells } from "../../cpu/cells.js";
import { fillGrid } from "../../cpu/grid-calls.js";
import type { CpuJob } from "../../cpu/job.js";
import { SLAB_CELLS } from "../../cpu/kernels/layout.js";
import type { CpuCaller } from "../../cpu/runtime.js";
import type { Delivery } from "../../cpu/dispatch.js";
import { type Kernel, kernels, type Uniform } from "./kernels.generated.js";
import { CHUNK_BYTES, NETWORK_ROWS } from "./kernels/layout.js";
import { medianNetwork } from "./network.js";
import { type MedianOptions, type MedianPlan, planMedian } from "./plan.js";
import { programOf } from "./program.js";

/** By the bytes of a pixel, the largest window for which a network is faster than a histogram. */
const LARGEST_NETWORK_WINDOW: Record<number, number> = { 1: 400, 2: 400, 4: 400, 8: 225 };

/** The pixel that stands at any position of a line that wraps, or else is mirrored at its ends. */
function folded(position: number, length: number, wraps: boolean): number {
  const period = wraps ? length : 2 * length;
  const turn = ((position % period) + period) % period;
  return turn < length ? turn : period - 1 - turn;
}

/** Tiles grow with the window, so that the rows around them are not most of what they read. */
function tileSize([depth, height, width]: Triple, { radii }: MedianPlan): Triple {
  const evenly = (side: number, most: number): number => Math.ceil(side / Math.ceil(side / most));
  const slices = evenly(depth, radii[0] > 0 ? Math.max(radii[0], 4) : 1);
  const rows = evenly(height, Math.max(Math.ceil(SLAB_CELLS / (slices * width)), radii[1], 16));
  return [slices, Math.ceil(rows / NETWORK_ROWS) * NETWORK_ROWS, width];
}

/** Copies the rows of a box that may leave the grid, with one copy for those that follow each other. */
function writeRows(
  job: CpuJob,
  to: number,
  grid: HostGrid,
  box: Box,
  wraps: Triple<boolean>,
): void {
  const [depth, height, width] = grid.size;
  const runs: [number, number][] = [];
  for (let z = 0; z < box.size[0]; z++) {
    const slice = folded(box.start[0] + z, depth, wraps[0]);
    for (let y = 0; y < box.size[1]; y++) {
      const first = (slice * height + folded(box.start[1] + y, height, wraps[1])) * width;
      if (runs.at(-1)?.[1] === first) runs.at(-1)![1] += width;
      else runs.push([first, first + width]);
    }
  }
  for (const [first, end] of runs) {
    writeCells(job, to, grid, first, end);
    to += (end - first) * bytesOf(grid.dtype);
  }
}

/** Sets the network if there is one, and gives the scratch that it or the histogram needs. */
function setMethod(
  job: CpuJob<Kernel, Uniform>,
  { dtype }: HostGrid,
  window: Triple,
  keys: Triple,
): number {
  const bytes = bytesOf(dtype);
  const histogramBytes = bytes < 4 ? 5 * 2 ** 16 : 2 * (bytes + 4) * cellsIn(keys) + 1024;
  job.set({ program: 0 });
  if (cellsIn(window) > LARGEST_NETWORK_WINDOW[bytes]) return histogramBytes;
  const network = medianNetwork(window, NETWORK_ROWS);
  const strides = triple((axis) => bytes * cellsIn(keys.slice(axis + 1)));
  const { words, registerBytes } = programOf(network, strides);
  const program = job.allocate(words.byteLength);
  job.write(program, words);
  job.set({ program, comparators: network.comparators.length });
  return Math.max(CHUNK_BYTES + registerBytes, isFloat(dtype) ? histogramBytes : 0);
}

function filterTiles(
  job: CpuJob<Kernel, Uniform>,
  grid: HostGrid,
  plan: MedianPlan,
  data: TypedArray,
): Promise<void> {
  const { radii, window, periodic } = plan;
  const bytes = bytesOf(grid.dtype);
  const tile = tileSize(grid.size, plan);
  const tiles = new Blocks(grid.size, tile);
  const padded = triple((axis) => tile[axis] + 2 * radii[axis]);
  const [tileDepth, tileHeight, width] = tile;
  const [windowDepth, windowHeight, windowWidth] = window;
  const columns = Uint32Array.from({ length: 2 * radii[2] }, (_, at) =>
    folded(at - radii[2] + (at < radii[2] ? 0 : width), width, periodic[2]),
  );
  const margins = job.allocate(columns.byteLength);
  job.write(margins, columns);
  // The last chunk of a row may read past the keys.
  const keyBytes = (Math.ceil((bytes * cellsIn(padded)) / CHUNK_BYTES) + 1) * CHUNK_BYTES;
  job.set({ cellType: cellTypeOf(grid.dtype), cellShift: Math.log2(bytes), margins, keyBytes });
  job.set({ tileDepth, tileHeight, width, pitch: bytes * padded[2] });
  job.set({ windowDepth, windowHeight, windowWidth });
  const resultBytes = bytes * cellsIn(tile);
  return job.run({
    kernel: "filterTile",
    tasks: tiles.count,
    share: 1,
    slotBytes: resultBytes + bytes * padded[0] * padded[1] * width + 16,
    scratchBytes: keyBytes + setMethod(job, grid, window, padded),
    fill(task, slot) {
      const corner = tiles.boxAt(tiles.placeOf(task)).start;
      const box = { start: triple((axis) => corner[axis] - radii[axis]), size: padded };
      writeRows(job, slot + resultBytes, grid, box, periodic);
    },
    results(task, slot) {
      const { start, size } = tiles.boxAt(tiles.placeOf(task));
      return Array.from({ length: size[0] }, (_, z): Delivery => {
        const first = indexIn(grid.size, [start[0] + z, start[1], 0]);
        return [
          slot + bytes * z * tileHeight * width,
          data.subarray(first, first + size[1] * width),
        ];
      });
    },
  });
}

export async function median<T extends TypedArray>(
  cpu: CpuCaller,
  input: Grid<T>,
  options: MedianOptions,
): Promise<Grid<T>> {
  const grid = checkGrid(input);
  const plan = planMedian(grid, options);
  return fillGrid(cpu, kernels, grid, grid.dtype, options, (job, data) =>
    filterTiles(job, grid, plan, data),
  ) as Promise<Grid<T>>;
}
