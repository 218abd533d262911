// The separable exact transform: packs the sites, indexes the first axis, and streams layers out.
import { bytesOf, type TypedArray } from "../../core/dtype.js";
import { tooLarge } from "../../core/errors.js";
import { checkGrid, type Grid, type HostGrid, showShape, type Triple } from "../../core/grid.js";
import type { MaskRule } from "../../core/mask.js";
import { highestSquare, type Metric } from "../../core/metric.js";
import {
  elementOf,
  maskBytes,
  setRule,
  slabCount,
  slabRange,
  writeCells,
} from "../../cpu/cells.js";
import { aligned } from "../../cpu/heap.js";
import type { CpuJob } from "../../cpu/job.js";
import { SLAB_CELLS } from "../../cpu/kernels/layout.js";
import type { Kernel, Uniform } from "../kernels.generated.js";
import {
  CEILING,
  GROUP_LAYERS,
  HEAVIEST_I32_WEIGHT,
  LAYER_SCRATCH_LINES,
  LINE_MARGIN,
  LINE_RECORD_BYTES,
  STRIP_COLUMNS,
} from "../kernels/layout.js";
import { Output } from "../kernels/output-kind.js";
import type { DistancePlan } from "../plan.js";
import { needsFloat64Roots } from "./roots.js";

export type DistanceJob = CpuJob<Kernel, Uniform>;

/**
 * Receives a transform's output. Each function is given a slot, and the range of cells that the
 * slot holds.
 */
export interface Sink {
  readonly output: Output;
  /** The part of the remaining progress that the transform stands for. */
  readonly share: number;
  readonly fill?: (slot: number, first: number, end: number) => void;
  /** The arrays that take the cells as they are, and the nearest sites. */
  readonly into?: readonly [cells: TypedArray, nearest?: TypedArray];
  /** The output is indices into this, whose values go `into` the array. */
  readonly table?: TypedArray;
  readonly drain?: (slot: number, first: number, end: number, nearest: number) => void;
}

/** Lines and one slice are held whole, and must fit WebAssembly's memory. */
export const MAX_AXIS = 2 ** 24;
const MAX_SLICE_CELLS = 2 ** 26;

/**
 * Returns the size of one line with its margins, and that of a thread's scratch memory for a `Line`
 * and `lines` such lines.
 */
export function lineLayout(
  length: number,
  numberBytes: number,
  lines: number,
): { lineBytes: number; scratchBytes: number } {
  const marginBytes = 8 * LINE_MARGIN;
  const lineBytes = aligned(numberBytes * length + 2 * marginBytes);
  return { lineBytes, scratchBytes: LINE_RECORD_BYTES + marginBytes + lines * lineBytes };
}

export function checkSize({ shape, size, cells }: HostGrid): void {
  const [depth, height, width] = size;
  if (cells === 0) return;
  if (Math.max(...size) > MAX_AXIS || (depth > 1 && height * width > MAX_SLICE_CELLS)) {
    throw tooLarge(
      `a ${showShape(shape)} grid is beyond the distance transform on the CPU, which takes axes ` +
        "up to 2²⁴ pixels and, in a volume, slices up to 2²⁶: reshape it, or work in parts",
    );
  }
}

/** Whether lines of i32 can be used at all. They hold only squares below `CEILING`. */
export function suitsInt32(metric: Metric, size: Triple): boolean {
  return Math.max(...metric.weights) <= HEAVIEST_I32_WEIGHT && !needsFloat64Roots(metric, size);
}

/** Sets, for each cell at the start of an axis, whether it differs from the one at the end. */
function markWrappedChanges(bits: Uint8Array, grid: HostGrid, axis: number, apart: number): void {
  const line = apart * grid.size[axis];
  for (let start = 0; start < grid.cells; start += line) {
    for (let cell = start; cell < start + apart; cell++) {
      const first = grid.data[elementOf(grid, cell)];
      const last = grid.data[elementOf(grid, cell + line - apart)];
      const differs = first !== last && !Object.is(first, last);
      bits[cell >> 3] = (bits[cell >> 3] & ~(1 << (cell & 7))) | (+differs << (cell & 7));
    }
  }
}

/** Packs a new mask, whose bits are 0 at the sites. `share` is its part of the progress. */
export async function packSites(
  job: DistanceJob,
  grid: HostGrid,
  rule: MaskRule,
  share: number,
): Promise<number> {
  const foreground = job.allocate(maskBytes(grid));
  setRule(job, grid, rule);
  job.set({ foreground });
  await job.run({
    kernel: "packMask",
    tasks: slabCount(grid),
    share,
    slotBytes: bytesOf(grid.dtype) * SLAB_CELLS,
    fill: (slab, slot) => writeCells(job, slot, grid, ...slabRange(grid, slab)),
  });
  return foreground;
}

/** Packs, into a new mask, where cells differ from the one before them along an axis. */
async function packChanges(
  job: DistanceJob,
  grid: HostGrid,
  axis: number,
  wraps: boolean,
): Promise<number> {
  const changes = job.allocate(maskBytes(grid));
  const apart = grid.size.slice(axis + 1).reduce((cells, size) => cells * size, 1);
  const cell = bytesOf(grid.dtype);
  job.set({ changes });
  await job.run({
    kernel: "packChanges",
    tasks: slabCount(grid),
    slotBytes: 2 * cell * SLAB_CELLS,
    fill(slab, slot) {
      const [first, end] = slabRange(grid, slab);
      writeCells(job, slot, grid, first, end);
      const from = Math.max(first, apart);
      const to = slot + cell * (SLAB_CELLS + from - first);
      if (from < end) writeCells(job, to, grid, from - apart, end - apart);
    },
  });
  if (wraps)
    markWrappedChanges(job.heap.view("uint8", changes, maskBytes(grid)), grid, axis, apart);
  return changes;
}

/**
 * Squared distances above `squaredLimit` may come out as any value above it. The grid has been read in
 * full before the sink is first called. Resolves to whether a squared distance overflowed.
 */
export async function transform(
  job: DistanceJob,
  grid: HostGrid,
  plan: DistancePlan & { readonly squaredLimit?: number },
  sink: Sink,
): Promise<boolean> {
  const { metric, periodic, border, multiLabel, squaredLimit = Infinity } = plan;
  // A single slice is a stack of rows, and its z takes the place of the rows of a slice.
  const [layerAxis, rowAxis] = grid.size[0] > 1 ? [0, 1] : [1, 0];
  const [layers, rows, width] = [grid.size[layerAxis], grid.size[rowAxis], grid.size[2]];
  const layerCells = rows * width;
  const columnBytes = aligned(4 * layerCells);
  const foreground = await packSites(job, grid, plan.rule, 0.1 * sink.share);
  const columns = job.allocate(3 * columnBytes * Math.ceil(layers / GROUP_LAYERS));
  const overflow = job.allocate(1);
  job.write(overflow, Uint8Array.of(0));
  job.set({ layers, rows, width, multiLabel, columns, columnBytes, overflow });
  job.set({
    layerWeight: metric.weights[layerAxis],
    rowWeight: metric.weights[rowAxis],
    cellWeight: metric.weights[2],
    unit: metric.unit,
    wrapsLayers: periodic[layerAxis],
    wrapsRows: periodic[rowAxis],
    wrapsCells: periodic[2],
    boundsLayers: border[layerAxis],
    boundsRows: border[rowAxis],
    boundsCells: border[2],
  });

  const changes: number[] = [];
  for (const axis of multiLabel ? [layerAxis, rowAxis, 2] : []) {
    const isNeeded = axis !== rowAxis || rows > 1;
    changes.push(isNeeded ? await packChanges(job, grid, axis, periodic[axis]) : 0);
  }
  const [layerChanges = 0, rowChanges = 0, cellChanges = 0] = changes;
  job.set({ layerChanges, rowChanges, cellChanges });
  await job.run({
    kernel: "indexColumns",
    tasks: Math.ceil(layerCells / STRIP_COLUMNS),
    scratchBytes: 4 * STRIP_COLUMNS,
  });

  const { output, fill, into = [], table, drain } = sink;
  const precise = output >= Output.Voronoi || !suitsInt32(metric, grid.size);
  const mayPassCeiling = Math.min(highestSquare(metric, grid.size), squaredLimit) >= CEILING;
  const usesFloat64 = precise || mayPassCeiling;
  job.set({ mayPassCeiling, rootsInFloat64: needsFloat64Roots(metric, grid.size) });
  const layersPerTask = Math.ceil(SLAB_CELLS / layerCells);
  const taskCells = layersPerTask * layerCells;
  const nearestOffset = aligned(4 * taskCells);
  const longest = Math.max(rows, width);
  const { lineBytes, scratchBytes } = lineLayout(longest, usesFloat64 ? 8 : 4, LAYER_SCRATCH_LINES);
  // Rows that are a power of two apart would compete for the same few cache sets.
  const planePitch = 4 * Math.ceil(width / 4) + (width % 128 === 0 ? 16 : 0);
  const planeBytes = rows > 1 ? rows * planePitch * (usesFloat64 ? 12 : 4) : 0;
  const cellsOf = (task: number): [number, number] => [
    task * taskCells,
    Math.min((task + 1) * taskCells, grid.cells),
  ];
  job.set({
    output,
    precise,
    enough: squaredLimit,
    layersPerTask,
    nearestOffset,
    lineBytes,
    planePitch,
  });
  await job.run({
    kernel: "transformLayers",
    tasks: Math.ceil(layers / layersPerTask),
    share: sink.share,
    slotBytes:
      (output === Output.Voronoi || output === Output.RunPeaks ? 2 : 1) * nearestOffset + 4,
    scratchBytes: scratchBytes + planeBytes,
    fill: (task, slot) => fill?.(slot, ...cellsOf(task)),
    results: (task, slot) =>
      into.map((data, at) => [
        slot + at * nearestOffset,
        data!.subarray(...cellsOf(task)),
        table?.BYTES_PER_ELEMENT,
        table,
      ]),
    drain: (task, slot) => drain?.(slot, ...cellsOf(task), slot + nearestOffset),
  });
  const overflowed = job.heap.view("uint8", overflow, 1)[0] === 1;
  job.free(foreground, columns, ...changes);
  return overflowed;
}

export function checkDistanceInput(input: Grid, name?: string): HostGrid {
  const grid = checkGrid(input, name);
  checkSize(grid);
  return grid;
}

export function sinkInto(data: TypedArray, output: Output, share = 1): Sink {
  return { output, share, into: [data] };
}
