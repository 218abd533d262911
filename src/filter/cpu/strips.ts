// Runs a kernel on every line of one axis, a strip of neighbouring lines at a time.
import { cellsIn } from "../../core/boxes.js";
import type { HostGrid } from "../../core/grid.js";
import type { CpuJob } from "../../cpu/job.js";
import { SLAB_CELLS } from "../../cpu/kernels/layout.js";
import type { Kernel, Uniform } from "../kernels.generated.js";

export type FilterJob = CpuJob<Kernel, Uniform>;

/** A row of a strip is a few cache lines, and the whole strip should stay in a core's own cache. */
const [NARROWEST_ROW_BYTES, WIDEST_ROW_BYTES] = [128, 1024];
const STRIP_BYTES = 2 ** 18;
/** Very long lines get fewer lanes, to keep a thread's scratch near this. */
const LARGEST_STRIP_BYTES = 2 ** 23;

export interface LineFilter {
  readonly kernel: "convolveLevels" | "convolveSingles" | "takeMinima";
  readonly axis: number;
  readonly reach: number;
  readonly wraps: boolean;
  /** The bytes of a cell in the field, and in the kernel's scratch. */
  readonly cellBytes: number;
  readonly scratchCellBytes: number;
  readonly share: number;
}

export function filterLines(job: FilterJob, { size }: HostGrid, filter: LineFilter): Promise<void> {
  const { kernel, axis, reach, wraps, cellBytes, scratchCellBytes, share } = filter;
  const [outer, length, inner] = [
    cellsIn(size.slice(0, axis)),
    size[axis],
    cellsIn(size.slice(axis + 1)),
  ];
  const lineBytes = (length + 2 * reach) * scratchCellBytes;
  let lanes = WIDEST_ROW_BYTES / cellBytes;
  const limit = (): number =>
    lanes * cellBytes > NARROWEST_ROW_BYTES ? STRIP_BYTES : LARGEST_STRIP_BYTES;
  while (lanes > 1 && lanes * lineBytes > limit()) lanes /= 2;
  lanes = Math.min(lanes, inner);
  const stripsPerTask = Math.ceil(SLAB_CELLS / (lanes * length));
  job.set({ outer, length, inner, lanes, stripsPerTask, reach, wraps });
  const tasks = Math.ceil((outer * Math.ceil(inner / lanes)) / stripsPerTask);
  return job.run({ kernel, tasks, share, scratchBytes: lanes * lineBytes + 512 });
}
