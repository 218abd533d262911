// One axis of the transform over a pencil: a row of blocks that spans the grid along that axis.
import { bytesOf } from "../../core/dtype.js";
import type { Triple } from "../../core/grid.js";
import { aligned } from "../../cpu/heap.js";
import type { Cpu } from "../../cpu/runtime.js";
import { kernels } from "../kernels.generated.js";
import { LINE_MARGIN } from "./transform.js";

export type Squares = Float32Array | Float64Array;

export interface Pencil {
  readonly dtype: "float32" | "float64";
  /** All blocks have this size, the last one too. */
  readonly block: Triple;
  readonly axis: number;
  readonly length: number;
  readonly step: number;
  readonly wraps: boolean;
  /** One bit a cell of the joined blocks, cut to `length`: it differs from the one before it. */
  readonly changes?: Uint8Array;
}

/** As in `kernels/pencil.ts`: two batches, the winners and the stack. */
export const LINES_IN_SCRATCH = 37;

/** `fill` sets each block's squared distances, and `drain` gets them with the axis added. */
export function transformPencil(
  cpu: Cpu,
  { dtype, block, axis, length, step, wraps, changes }: Pencil,
  fill: (squares: Squares, block: number) => void,
  drain: (squares: Squares, block: number) => void | Promise<void>,
): Promise<void> {
  const product = (sizes: number[]): number => sizes.reduce((cells, size) => cells * size, 1);
  const [blocks, blockCells] = [Math.ceil(length / block[axis]), product([...block])];
  const blockBytes = blockCells * bytesOf(dtype);
  const lineBytes = aligned(bytesOf(dtype) * length + 8 * 2 * LINE_MARGIN);
  return cpu.run(kernels, false, {}, async (job) => {
    const pencil = job.allocate(blocks * blockBytes);
    const cellChanges = job.allocate(changes?.length ?? 0);
    const squaresOf = (at: number): Squares =>
      job.heap.view(dtype, pencil + at * blockBytes, blockCells);
    for (let at = 0; at < blocks; at++) fill(squaresOf(at), at);
    if (changes) job.write(cellChanges, changes);
    job.set({ pencil, blockCells, blockLength: block[axis], width: length, lineBytes });
    job.set({ innerCells: product(block.slice(axis + 1)), cellStep: step, wrapsCells: wraps });
    job.set({ cellChanges, multiLabel: !!changes, precise: dtype === "float64", enough: Infinity });
    await job.run({
      kernel: "transformPencil",
      tasks: product(block.slice(0, axis)),
      scratchBytes: 64 + 8 * LINE_MARGIN + LINES_IN_SCRATCH * lineBytes,
    });
    for (let at = 0; at < blocks; at++) await drain(squaresOf(at), at);
  });
}
