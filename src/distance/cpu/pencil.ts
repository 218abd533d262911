// One axis of the transform over a pencil: a row of blocks that spans the grid along that axis.
import { bytesOf } from "../../core/dtype.js";
import type { HostGrid, Triple } from "../../core/grid.js";
import type { MaskRule } from "../../core/mask.js";
import { type Cpu, runSerially } from "../../cpu/runtime.js";
import { kernels } from "../kernels.generated.js";
import { PENCIL_SCRATCH_LINES } from "../kernels/layout.js";
import { type DistanceJob, lineLayout, packSites } from "./transform.js";

/** In an `Int32Array`, `CEILING` stands for `Infinity`. */
export type Squares = Int32Array | Float64Array;

export interface PencilLayout {
  readonly dtype: "int32" | "float64";
  /** The size of every block, including the last. */
  readonly block: Triple;
  readonly axis: number;
  readonly length: number;
}

const product = (sizes: readonly number[]): number => sizes.reduce((a, b) => a * b, 1);

export class Pencil {
  readonly blocks: number;
  private readonly address: number;

  private constructor(
    private readonly job: DistanceJob,
    readonly layout: PencilLayout,
  ) {
    const { dtype, block, axis, length } = layout;
    const blockCells = product(block);
    this.blocks = Math.ceil(length / block[axis]);
    this.address = job.allocate(this.blocks * blockCells * bytesOf(dtype));
    job.set({ pencil: this.address, blockCells, blockLength: block[axis], width: length });
    job.set({ innerCells: product(block.slice(axis + 1)), precise: dtype === "float64" });
  }

  /** Calls `use` with a temporary pencil, whose blocks are not zeroed. */
  static lend(
    cpu: Cpu,
    layout: PencilLayout,
    use: (pencil: Pencil) => Promise<void>,
  ): Promise<void> {
    return runSerially(cpu, kernels, (job) => use(new Pencil(job, layout)));
  }

  /** The returned view is valid until another method is called. */
  squaresOf(at: number): Squares {
    const { dtype, block } = this.layout;
    const cells = product(block);
    return this.job.heap.view(dtype, this.address + at * cells * bytesOf(dtype), cells);
  }

  /** Starts a pencil along x from the cells that it covers. */
  async seed(grid: HostGrid, rule: MaskRule): Promise<void> {
    const { job, layout } = this;
    const [depth, height, width] = grid.size;
    // Lines beyond the grid's edge are transformed too, so they must not hold old values.
    if (grid.cells < this.blocks * product(layout.block)) {
      for (let at = 0; at < this.blocks; at++) this.squaresOf(at).fill(0);
    }
    await packSites(job, grid, rule, 0);
    for (let z = 0; z < depth; z++) {
      for (let y = 0; y < height; y++)
        job.kernels.seedLine(z * layout.block[1] + y, (z * height + y) * width);
    }
  }

  /**
   * `changes` has a bit for each cell of the joined blocks, without their padding. A bit is set if
   * the cell differs from the one before.
   */
  async transform(weight: number, wraps: boolean, changes?: Uint8Array): Promise<void> {
    const { job } = this;
    const { dtype, block, axis, length } = this.layout;
    const { lineBytes, scratchBytes } = lineLayout(length, bytesOf(dtype), PENCIL_SCRATCH_LINES);
    const cellChanges = job.allocate(changes?.length ?? 0);
    if (changes) job.write(cellChanges, changes);
    job.set({ lineBytes, cellWeight: weight, wrapsCells: wraps, enough: Infinity });
    job.set({ cellChanges, multiLabel: changes !== undefined });
    await job.run({
      kernel: "transformPencil",
      tasks: product(block.slice(0, axis)),
      scratchBytes,
    });
  }

  /** Turns the i32 squares of a block's corner into float32 distances, in place, and gives their extremes. */
  takeRoots(at: number, [depth, height, width]: Triple, unit: number): [number, number] {
    const { job } = this;
    const { block } = this.layout;
    const address = job.allocate(32);
    const range = job.heap.view("float32", address, 8).fill(Infinity, 0, 4).fill(-Infinity, 4);
    job.set({ unit });
    for (let z = 0; z < depth; z++) {
      for (let y = 0; y < height; y++) {
        const row = (at * block[0] + z) * block[1] + y;
        job.kernels.takeRoots(this.address + 4 * row * block[2], width, address);
      }
    }
    job.free(address);
    return [Math.min(...range.subarray(0, 4)), Math.max(...range.subarray(4))];
  }
}
