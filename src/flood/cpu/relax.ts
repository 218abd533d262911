// Runs the searches of all stripes until no value falls, across their seams too.
import type { GridLayout } from "../../core/grid.js";
import { aligned } from "../../cpu/heap.js";
import type { CpuJob } from "../../cpu/job.js";
import type { Kernel, Uniform } from "../kernels.generated.js";
import {
  CHUNK_BYTES,
  HAS_CHANGED,
  HAS_OVERFLOWED,
  QUEUE_HEAD_BYTES,
  QUEUED,
  SPARE_CHUNKS,
} from "../kernels/layout.js";

export type FloodJob = CpuJob<Kernel, Uniform>;

/** The cells that one task scans. */
const SCAN_CELLS = 2 ** 19;
/** A queue holds nearly half of its stripe's cells. A fuller one drops some, which a further scan finds. */
const QUEUE_BYTES_PER_CELL = 3.5;
/** A stripe is at least this many times as long as its seam. */
const SEAMS_PER_STRIPE = 4;

/** A flood jumps about in its stripe, which is fastest if that stays in a core's own cache. */
const CACHED_CELLS = 2 ** 17;

const wholeVectors = (cells: number): number => 4 * Math.ceil(cells / 4);

class Stripes {
  readonly count: number;
  private readonly cells: number;
  private readonly queueBytes: number;
  private readonly queues: number;

  constructor(
    private readonly job: FloodJob,
    grid: GridLayout,
    wanted: number,
  ) {
    this.cells = wholeVectors(grid.cells / wanted);
    this.count = Math.ceil(grid.cells / this.cells);
    // The spare chunks of many small stripes take about a byte a cell.
    const bytesPerCell = QUEUE_BYTES_PER_CELL - Number(wanted > job.threads);
    this.queueBytes = aligned(bytesPerCell * this.cells + 2 * (SPARE_CHUNKS + 2) * CHUNK_BYTES);
    this.queues = job.allocate(this.count * this.queueBytes);
    for (const head of this.heads()) head.fill(0);
    job.set({ stripeCells: this.cells, queues: this.queues, queueBytes: this.queueBytes });
  }

  /** Visits the first or the last cells of each stripe. */
  async scan(
    kernel: "sweep" | "collect",
    { scansBack = false, cells = this.cells } = {},
  ): Promise<void> {
    for (let scanStart = 0; scanStart < cells; scanStart += SCAN_CELLS) {
      this.job.set({ scanStart, scansBack, scanCells: Math.min(SCAN_CELLS, cells - scanStart) });
      await this.job.run({ kernel, tasks: this.count, scratchBytes: 16 });
    }
  }

  /**
   * Empties the queues, refilling any that overflowed until none does. Returns whether any value
   * decreased.
   */
  async drain(): Promise<boolean> {
    for (;;) {
      while (this.heads().some((head) => head[QUEUED] > 0)) {
        await this.job.run({ kernel: "drain", tasks: this.count });
      }
      if (!this.take(HAS_OVERFLOWED)) return this.take(HAS_CHANGED);
      await this.scan("collect");
    }
  }

  free(): void {
    this.job.free(this.queues);
  }

  private heads(): Uint32Array[] {
    return Array.from({ length: this.count }, (_, stripe) =>
      this.job.heap.view("uint32", this.queues + stripe * this.queueBytes, QUEUE_HEAD_BYTES / 4),
    );
  }

  /** Clears one word of every queue's header, and returns whether any of them was set. */
  private take(word: number): boolean {
    const wasSet = this.heads().some((head) => head[word] !== 0);
    for (const head of this.heads()) head[word] = 0;
    return wasSet;
  }
}

/** The uniforms of the values, their floors and their weights must be set. A flood that `staysNear` its seeds crosses few seams, and so gets many small stripes. */
export async function relaxStripes(
  job: FloodJob,
  grid: GridLayout,
  { staysNear }: { staysNear: boolean },
): Promise<void> {
  // No neighbour is further than two layers, unless it lies at the other end of the grid.
  const layer = grid.cells / (grid.size.find((side) => side > 1) ?? 1);
  const seam = wholeVectors(2 * layer);
  const cached = Math.floor(grid.cells / CACHED_CELLS);
  const wanted = Math.max(
    Math.min(
      staysNear ? Math.max(job.threads, cached) : job.threads,
      Math.floor(grid.cells / seam / SEAMS_PER_STRIPE),
    ),
    1,
  );
  let stripes = new Stripes(job, grid, wanted);
  for (const scansBack of [false, true]) await stripes.scan("sweep", { scansBack });
  await stripes.scan("collect");
  for (let round = 0; (await stripes.drain()) && stripes.count > 1; round++) {
    if (round < 2 * stripes.count + 8) {
      for (const scansBack of [false, true])
        await stripes.scan("collect", { scansBack, cells: seam });
    } else {
      // A path that keeps crossing the seams, as a spiral does, is followed faster on one thread.
      stripes.free();
      stripes = new Stripes(job, grid, 1);
      await stripes.scan("collect");
    }
  }
  stripes.free();
}
