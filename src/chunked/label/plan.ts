// Cuts a grid into blocks that can be labelled within the budget.
import { bytesOf } from "../../core/dtype.js";
import { tooLarge } from "../../core/errors.js";
import { showShape, type Triple } from "../../core/grid.js";
import { Blocks, cellsIn, growBlock, withAxis } from "../../core/boxes.js";
import type { ZarrArray } from "../../io/zarr/array.js";
import { checkRoom, taskRoom } from "../budget.js";
import { readingBytes } from "../grid-request.js";
import { MAX_PARTS } from "../numbering.js";
import type { Machine } from "../options.js";

/**
 * The preferred size of a block. It is large enough that faces and files cost little, and small
 * enough that many workers fit.
 */
const BLOCK_CELLS = 2 ** 22;
const MAX_BLOCK_CELLS = 2 ** 27;
/** In a thinner block, too many cells lie on a face. */
const LEAST_SIDE = 16;
/** Blocks are enlarged if there would be more than this many, since each has a task and files. */
const MANY_BLOCKS = 2 ** 20;

/**
 * Each cell needs memory for its label, the engine's runs in the worst case, the encoder's copy,
 * and a padded chunk.
 */
const BYTES_PER_CELL = 22;

export function labellingBytes(arrays: readonly ZarrArray[], block: Triple): number {
  const cells = cellsIn(block);
  const own = cells * (BYTES_PER_CELL + bytesOf(arrays[0].dtype));
  return arrays.reduce((bytes, array) => bytes + readingBytes(array, cells), own);
}

/**
 * Chooses a block of whole input chunks if that fits, so that each chunk is decoded once in a pass.
 */
function chooseBlock(arrays: readonly ZarrArray[], room: number): Triple {
  const { size, chunk } = arrays[0];
  const isThin = (block: Triple): boolean =>
    block.some((side, axis) => side < Math.min(size[axis], LEAST_SIDE));
  let cells = Math.max(BLOCK_CELLS, cellsIn(size) / MANY_BLOCKS);
  while (cells < MAX_BLOCK_CELLS / 4 && isThin(growBlock(size, chunk, cells))) cells *= 2;
  let block = growBlock(size, chunk, cells);
  const fits = (): boolean =>
    cellsIn(block) <= MAX_BLOCK_CELLS && labellingBytes(arrays, block) <= room;
  while (!fits() && cellsIn(block) > LEAST_SIDE ** 3) {
    const longest = block.indexOf(Math.max(...block));
    block = withAxis(block, longest, Math.ceil(block[longest] / 2));
  }
  return block;
}

export function planBlocks(
  arrays: readonly ZarrArray[],
  chunks: Triple | undefined,
  machine: Machine,
): Triple {
  const { size, shape, chunk } = arrays[0];
  const room = taskRoom(machine, 1);
  const block = chunks ?? chooseBlock(arrays, room);
  const [shown, stored] = [block, chunk].map((sides) => showShape(sides.slice(-shape.length)));
  if (cellsIn(block) > MAX_BLOCK_CELLS) {
    throw tooLarge(`chunks of ${shown} have more than 2²⁷ voxels: use smaller ones`);
  }
  if (new Blocks(size, block).count > MAX_PARTS) {
    throw tooLarge(
      `${showShape(shape)} voxels make more than 2²⁴ chunks of ${shown}: use larger ones`,
    );
  }
  const what = `a block of ${shown}, read from chunks of ${stored},`;
  checkRoom(what, labellingBytes(arrays, block), room, "use smaller chunks");
  return block;
}
