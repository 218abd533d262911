// Rounds of passes over the tiles that the round before has listed, as in `tiles.wgsl` and `next-round.wgsl`.
import { cellsIn, triple } from "../../core/boxes.js";
import type { Triple } from "../../core/grid.js";
import type { Slice } from "../../gpu/buffers.js";
import type { Arguments } from "../../gpu/encoder.js";
import type { HaloBlock } from "../../gpu/halo.js";
import type { GpuJob } from "../../gpu/job.js";
import type { Constants, Shader } from "../../gpu/shader.js";

/** Enough workgroups to fill a large GPU. */
const MOST_GROUPS = 1056;

export class TileRounds {
  private readonly lists: Slice[];
  private readonly stamps: Slice;
  private round = 0;

  /** `listed` is the size of the one block that all rounds take. Without it, each takes every tile. */
  constructor(
    private readonly job: GpuJob,
    private readonly tile: Triple,
    private readonly listed: Triple | undefined,
  ) {
    const count = listed ? cellsIn(this.tilesOf(listed)) : 0;
    this.lists = [0, 1, 2].map(() => job.zeros(4 + 4 * count));
    this.stamps = job.zeros(8 * count);
  }

  begin(): void {
    this.round++;
    this.lists.push(this.lists.shift()!);
  }

  dispatch(
    shader: Shader,
    { size, before, box }: HaloBlock,
    args: Arguments,
    constants?: Constants,
  ): void {
    const { round, stamps, listed } = this;
    const [[list, nextList, listAfterNext], [TILE_DEPTH, TILE_HEIGHT, TILE_WIDTH]] = [
      this.lists,
      this.tile,
    ];
    const tiles = this.tilesOf(box.size);
    const groups = Math.min(cellsIn(tiles), MOST_GROUPS);
    const hasLists = listed !== undefined;
    const block = {
      size,
      before,
      inner: box.size,
      origin: box.start,
      tiles,
      groups,
      round,
      hasLists,
    };
    this.job.dispatch(
      shader,
      groups,
      {
        ...args,
        block,
        list,
        nextList,
        stamps,
        listAfterNext,
      },
      { ...constants, TILE_DEPTH, TILE_HEIGHT, TILE_WIDTH },
    );
  }

  /** Waits for the round, and tells whether it has listed no tile. */
  async areFinished(): Promise<boolean> {
    return (await this.job.readWords(this.lists[1], 1))[0] === 0;
  }

  private tilesOf(size: Triple): Triple {
    return triple((axis) => Math.ceil(size[axis] / this.tile[axis]));
  }
}
