// Runs a kernel of `kernels/box.ts` over boxes of one or two grids.
import { Blocks, type Box, cellsIn, indexIn, ORIGIN, triple } from "../../core/boxes.js";
import { bytesOf } from "../../core/dtype.js";
import type { HostGrid, Triple } from "../../core/grid.js";
import { cellTypeOf, writeCells } from "../../cpu/cells.js";
import { aligned } from "../../cpu/heap.js";
import type { CpuJob } from "../../cpu/job.js";
import type { Kernel, Uniform } from "../kernels.generated.js";
import { HEADER_BYTES, RECENT_BITS, RECORD_WORDS } from "../kernels/layout.js";
import { signFlipOf } from "../keys.js";
import { cellsAround, joinWords } from "../tally.js";
import type { KeyedGrid } from "./keys.js";

export type MeasureJob = CpuJob<Kernel, Uniform>;

/** A box's keys stay in a core's own cache. */
const BOX_POSITIONS = 2 ** 17;
/** The most records that a box may produce, all of which must fit its slot. */
const BOX_RECORDS = 2 ** 19;

export interface BoxStage {
  readonly kernel: Kernel;
  readonly positions: Box;
  /** The kernel reads the cells next to its positions too. */
  readonly hasMargin: boolean;
  readonly share: number;
  /** The most records, and the most listed pairs, that the kernel produces for one position. */
  readonly records: number;
  readonly pairs: number;
  /** Is called with views of each slot, in the order of the boxes. */
  readonly take: (records: Uint32Array, pairs: Uint32Array) => void;
}

/** Whole rows where they fit, so that the boxes of an image come in C order. */
function boxSizeOf([depth, height, width]: Triple, positions: number): Triple {
  const lines = Math.max(Math.floor(positions / width), 1);
  const rows = Math.min(height, Math.floor(Math.max(Math.sqrt(lines), lines / depth)));
  return [Math.min(depth, Math.floor(lines / rows)), rows, Math.min(width, positions)];
}

function writeBox(job: MeasureJob, to: number, grid: HostGrid, { start, size }: Box): void {
  const rowsAtOnce = size[2] === grid.size[2] ? size[1] : 1;
  for (let z = 0; z < size[0]; z++) {
    for (let y = 0; y < size[1]; y += rowsAtOnce) {
      const first = indexIn(grid.size, [start[0] + z, start[1] + y, start[2]]);
      writeCells(job, to, grid, first, first + rowsAtOnce * size[2]);
      to += rowsAtOnce * size[2] * bytesOf(grid.dtype);
    }
  }
}

export async function runOnBoxes(
  job: MeasureJob,
  first: KeyedGrid,
  second: KeyedGrid | undefined,
  { kernel, positions, hasMargin, share, records, pairs, take }: BoxStage,
): Promise<void> {
  const { grid } = first;
  const most = Math.min(BOX_POSITIONS, Math.floor(BOX_RECORDS / records));
  const blocks = new Blocks(positions.size, boxSizeOf(positions.size, most));
  const padded = blocks.block.slice(-grid.shape.length).map((side) => side + 2);
  const boxBytes = aligned(4 * cellsIn(padded) + 32);
  const recordsOffset = HEADER_BYTES + 2 * boxBytes;
  const listOffset = recordsOffset + 4 * RECORD_WORDS * records * cellsIn(blocks.block);
  const [depth, height, width] = grid.size;
  job.set({ depth, height, width, isVolume: grid.shape.length === 3 });
  job.set({
    boxBytes,
    listOffset,
    firstType: cellTypeOf(grid.dtype),
    firstFlip: signFlipOf(grid.dtype),
    firstBlank: first.keying.blank,
    secondType: second ? cellTypeOf(second.grid.dtype) : -1,
    secondFlip: second ? signFlipOf(second.grid.dtype) : 0,
    secondBlank: second?.keying.blank ?? 0,
  });
  await job.run({
    kernel,
    share,
    tasks: blocks.count,
    slotBytes: listOffset + 8 * pairs * cellsIn(blocks.block),
    scratchBytes: 2 * boxBytes + 4 * 2 ** RECENT_BITS,
    fill(task, slot) {
      const { start, size } = blocks.boxAt(blocks.placeOf(task));
      const box = { start: triple((axis) => start[axis] + positions.start[axis]), size };
      const cells = hasMargin ? cellsAround(box, grid.size) : box;
      job.write(slot, Int32Array.of(...box.start, ...size, ...cells.start, ...cells.size));
      writeBox(job, slot + HEADER_BYTES, grid, cells);
      if (second) writeBox(job, slot + HEADER_BYTES + boxBytes, second.grid, cells);
    },
    drain(_, slot) {
      const [recordCount, pairCount] = job.heap.view("uint32", slot + 48, 2);
      take(
        job.heap.view("uint32", slot + recordsOffset, recordCount * RECORD_WORDS),
        job.heap.view("uint32", slot + listOffset, 2 * pairCount),
      );
    },
  });
}

/** The pairs of words that a kernel lists, one a position at most. */
export async function listOnBoxes(
  job: MeasureJob,
  keys: KeyedGrid,
  kernel: Kernel,
  share: number,
): Promise<Uint32Array> {
  const parts: Uint32Array[] = [];
  const positions = { start: ORIGIN, size: keys.grid.size };
  const take: BoxStage["take"] = (_, pairs) => parts.push(pairs.slice());
  if (keys.grid.cells > 0) {
    await runOnBoxes(job, keys, undefined, {
      kernel,
      positions,
      hasMargin: true,
      share,
      records: 0,
      pairs: 1,
      take,
    });
  }
  return joinWords(parts);
}
