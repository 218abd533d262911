// Cuts a grid into blocks so that a pencil, a row of blocks along a whole axis, fits the budget.
import { Blocks, cellsIn, growBlock, triple, withAxis } from "../../core/boxes.js";
import { tooLarge } from "../../core/errors.js";
import { type GridLayout, showShape, type Triple } from "../../core/grid.js";
import { highestSquare } from "../../core/metric.js";
import { MAX_AXIS, suitsInt32 } from "../../distance/cpu/transform.js";
import { CEILING, PENCIL_SCRATCH_LINES } from "../../distance/kernels/layout.js";
import type { DistanceOptions, DistancePlan } from "../../distance/plan.js";
import type { ZarrArray } from "../../io/zarr/array.js";
import { planDistance } from "../../ops/distance-transform/plan.js";
import { planSignedDistance } from "../../ops/signed-distance/plan.js";
import { planSquaredDistance } from "../../ops/squared-distance-transform/plan.js";
import { checkRoom, taskRoom } from "../budget.js";
import { readingBytes } from "../grid-request.js";
import { MAX_PARTS } from "../numbering.js";
import type { Machine } from "../options.js";
import type { Call } from "../state.js";

export interface PencilPlan extends DistancePlan {
  readonly kind: "distance" | "squared";
  /** The axes that get a pass, x first, since stored chunks are most often longest along it. */
  readonly axes: readonly number[];
  /** The type of the squared distances between passes. */
  readonly dtype: "int32" | "float64";
}

export function planPencils(
  call: Call,
  grid: GridLayout,
  options: DistanceOptions<never>,
): PencilPlan {
  const planOf = {
    "signed-distance": () => planSignedDistance(grid, options).inside,
    "squared-distance": planSquaredDistance,
  };
  const plan = (planOf[call as keyof typeof planOf] ?? planDistance)(grid, options);
  const kind = call === "squared-distance" ? "squared" : "distance";
  const fitsInt32 =
    suitsInt32(plan.metric, grid.size) && highestSquare(plan.metric, grid.size) < CEILING;
  const axes = [2, 1, 0].filter((axis) => axis === 2 || grid.size[axis] > 1);
  return { ...plan, kind, axes, dtype: kind === "distance" && fitsInt32 ? "int32" : "float64" };
}

const BLOCK_CELLS = 2 ** 21;
/**
 * The preferred size of a pencil. Smaller ones let more workers fit, but their blocks make
 * inefficiently small files.
 */
const PENCIL_CELLS = 2 ** 24;
const SMALL_BLOCK_CELLS = 2 ** 18;
/** A pencil must fit WebAssembly memory. */
const MAX_PENCIL_BYTES = 3 * 2 ** 30;
const MAX_PENCIL_CELLS = 2 ** 29;

function pencilCells(size: Triple, block: Triple, axis: number): number {
  return cellsIn(block) * Math.ceil(size[axis] / block[axis]);
}

function longestPencil({ size }: ZarrArray, { axes }: PencilPlan, block: Triple): number {
  return axes.reduce((a, b) => (pencilCells(size, block, b) > pencilCells(size, block, a) ? b : a));
}

export function pencilBytes(array: ZarrArray, plan: PencilPlan, block: Triple): number {
  const cells = pencilCells(array.size, block, longestPencil(array, plan, block));
  const squares = cells + PENCIL_SCRATCH_LINES * Math.max(...array.size);
  // A task also holds a mask, and one block of the result with the encoder's copies of it.
  return (
    squares * (plan.dtype === "int32" ? 4 : 8) +
    readingBytes(array, cells) +
    1.2 * cells +
    12 * cellsIn(block)
  );
}

export function planBlocks(
  array: ZarrArray,
  plan: PencilPlan,
  chunks: Triple | undefined,
  machine: Machine,
): Triple {
  const { size, shape } = array;
  if (Math.max(...size) > MAX_AXIS) {
    throw tooLarge(`a ${showShape(shape)} grid has an axis of more than 2²⁴ voxels: split it`);
  }
  const room = Math.min(taskRoom(machine, 1), MAX_PENCIL_BYTES);
  const cube = growBlock(size, [1, 1, 1], BLOCK_CELLS);
  // Blocks end on the boundaries of stored chunks where possible, so that each chunk is decoded
  // only once.
  const inWholeChunks = (axis: number): number =>
    cube[axis] === size[axis]
      ? cube[axis]
      : cube[axis] - (cube[axis] % array.chunk[axis]) || cube[axis];
  let block = chunks ?? triple(inWholeChunks);
  const cellsAlong = (): number => pencilCells(size, block, longestPencil(array, plan, block));
  while (!chunks) {
    const isLong =
      cellsAlong() > PENCIL_CELLS &&
      cellsIn(block) > SMALL_BLOCK_CELLS &&
      2 * new Blocks(size, block).count <= MAX_PARTS;
    if (!isLong && pencilBytes(array, plan, block) <= room) break;
    const across = [0, 1, 2].filter((axis) => axis !== longestPencil(array, plan, block));
    const [widest] = across.sort((a, b) => block[b] - block[a]);
    if (block[widest] === 1) break;
    block = withAxis(block, widest, Math.ceil(block[widest] / 2));
  }
  const [shown, stored] = [block, array.chunk].map((sides) =>
    showShape(sides.slice(-shape.length)),
  );
  const what = `a row of blocks of ${shown}, read from chunks of ${stored},`;
  const bytes = pencilBytes(array, plan, block);
  if (bytes > MAX_PENCIL_BYTES || cellsAlong() > MAX_PENCIL_CELLS) {
    throw tooLarge(`${what} is beyond the 3 GiB that a task can hold: use smaller chunks`);
  }
  checkRoom(what, bytes, room, "use smaller chunks");
  return block;
}
