// Splits arrays of words into blocks with a halo of one cell, for passes that read a cell's
// neighbours. A grid that fits a binding and is not periodic is one block, and nothing is copied.
import { Blocks, type Box, cellsIn, indexIn, positionIn, triple } from "../core/boxes.js";
import type { Triple } from "../core/grid.js";
import type { Slice } from "./buffers.js";
import type { GpuJob } from "./job.js";
import type { Paged } from "./paged.js";
import { moveHalo } from "./shaders.generated.js";

/**
 * One block of several arrays of the same shape. It has a halo only on the sides where the grid
 * continues or wraps.
 */
export class HaloBlock {
  /** The block's size, including the halo. */
  readonly size: Triple;
  readonly isWhole: boolean;
  readonly before: Triple;
  private readonly updated: [Paged, Slice][] = [];

  constructor(
    private readonly job: GpuJob,
    private readonly gridSize: Triple,
    wraps: Triple<boolean>,
    readonly box: Box,
  ) {
    const { start, size } = box;
    this.before = triple((axis) => Number(wraps[axis] || start[axis] > 0));
    const after = triple((axis) =>
      Number(wraps[axis] || start[axis] + size[axis] < gridSize[axis]),
    );
    this.size = triple((axis) => this.before[axis] + size[axis] + after[axis]);
    this.isWhole = cellsIn(this.size) === cellsIn(size);
  }

  read(array: Paged): Slice {
    if (this.isWhole) return array.pages[0];
    const padded = this.job.scratch(4 * cellsIn(this.size));
    this.move(array, padded, { gathers: true });
    return padded;
  }

  /** Like `read`, but `commit` copies the block, without its halo, back to the array. */
  update(array: Paged): Slice {
    const padded = this.read(array);
    if (!this.isWhole) this.updated.push([array, padded]);
    return padded;
  }

  commit(): void {
    for (const [array, padded] of this.updated) this.move(array, padded, { gathers: false });
  }

  private move(
    { pages, pageBytes }: Paged,
    memory: Slice,
    { gathers }: { gathers: boolean },
  ): void {
    const { gridSize, size, before } = this;
    const start = triple((axis) => this.box.start[axis] - before[axis]);
    const crosses = triple((axis) => start[axis] < 0 || start[axis] + size[axis] > gridSize[axis]);
    const lowest = indexIn(
      gridSize,
      triple((axis) => (crosses[axis] ? 0 : start[axis])),
    );
    const highest = indexIn(
      gridSize,
      triple((axis) => (crosses[axis] ? gridSize[axis] : start[axis] + size[axis]) - 1),
    );
    const origin = triple((axis) => start[axis] + gridSize[axis]);
    pages.forEach((page, index) => {
      const [pageStart, pageLength] = [(index * pageBytes) / 4, page.size / 4];
      if (pageStart > highest || pageStart + pageLength <= lowest) return;
      const [source, destination] = gathers ? [page, memory] : [memory, page];
      const padded = {
        gridSize,
        gathers,
        origin,
        pageStart,
        size,
        pageLength,
        before,
        inner: this.box.size,
      };
      this.job.forEach(moveHalo, cellsIn(size), { source, destination, padded });
    });
  }
}

export class HaloBlocks {
  private readonly blocks: Blocks;
  private readonly wraps: Triple<boolean>;

  constructor(
    private readonly job: GpuJob,
    size: Triple,
    periodic: Triple<boolean>,
  ) {
    this.wraps = triple((axis) => periodic[axis] && size[axis] > 1);
    const bytesOf = (block: Triple): number =>
      4 *
      cellsIn(block.map((side, axis) => (this.wraps[axis] || side < size[axis] ? side + 2 : side)));
    let block = size;
    while (bytesOf(block) > job.context.bindingBytes) {
      const longest = block.indexOf(Math.max(...block));
      block = triple((axis) => Math.ceil(block[axis] / (axis === longest ? 2 : 1)));
    }
    this.blocks = new Blocks(size, block);
  }

  async forEach(visit: (block: HaloBlock) => unknown): Promise<void> {
    for (let index = 0; index < this.blocks.count; index++) await this.visit(index, visit);
  }

  /**
   * Visits each block. When `visit` reports a change, the neighbouring blocks are visited again,
   * until nothing changes.
   */
  async untilStable(visit: (block: HaloBlock) => Promise<boolean>): Promise<void> {
    const waiting = new Set(Array(this.blocks.count).keys());
    // Iterating over a set also visits the items that are added during the loop.
    for (const index of waiting) {
      waiting.delete(index);
      if (await this.visit(index, visit))
        for (const other of this.beside(index)) waiting.add(other);
    }
  }

  private visit<T>(index: number, visit: (block: HaloBlock) => T | Promise<T>): Promise<T> {
    const { job, blocks } = this;
    return job.scoped(async () => {
      const block = new HaloBlock(
        job,
        blocks.size,
        this.wraps,
        blocks.boxAt(blocks.placeOf(index)),
      );
      const result = await visit(block);
      block.commit();
      if (blocks.count > 1) await job.flush();
      return result;
    });
  }

  /** The blocks whose halo holds cells of this one. Across a periodic edge, that may be itself. */
  private *beside(index: number): Generator<number> {
    const { counts } = this.blocks;
    const place = this.blocks.placeOf(index);
    for (let direction = 0; direction < 27; direction++) {
      const step = positionIn([3, 3, 3], direction).map((digit) => digit - 1);
      const other = triple((axis) => {
        const at = place[axis] + step[axis];
        return this.wraps[axis] ? (at + counts[axis]) % counts[axis] : at;
      });
      if (step.some(Boolean) && other.every((at, axis) => at >= 0 && at < counts[axis]))
        yield indexIn(counts, other);
    }
  }
}
