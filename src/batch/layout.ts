// How many jobs of a batch run side by side, and with what.
import type { Work } from "../pipeline/step.js";
import { type Backend, costOf } from "./engines.js";
import type { InputSize } from "./executor.js";

export interface Resources {
  readonly backend: Backend;
  readonly threads: number;
  /** In bytes. */
  readonly memory: number;
}

export interface Layout extends Resources {
  /** The processes that each run one job at a time. `threads` is then the share of each. */
  readonly lanes: number;
  /** The jobs that a lane is given at once. */
  readonly depth: number;
  /**
   * The jobs that a lane runs at once. On the CPU they take turns at each step, whose code is then still
   * in the processor's caches. On a GPU they share submissions and waits.
   */
  readonly widths: { readonly cpu: number; readonly gpu: number };
}

// Measured figures, rounded.
/** What a job takes whatever its size, and what a lane must have to do to be worth starting. */
const [JOB_SECONDS, LANE_SECONDS] = [0.0015, 0.1];
/** A lane is given about this much work at once, since each message costs as much as a small job. */
const TURN_SECONDS = 0.05;
const LANE_BYTES = 1.5e8;
/** For each pixel or point: reading and writing on one thread, and the memory of a job at its peak. */
const ITEM = { grid: { nanoseconds: 4, bytes: 40 }, cloud: { nanoseconds: 500, bytes: 300 } };
/** Each opens a device of its own. They take turns on the GPU, and more of them gain nothing. */
export const GPU_LANES = 6;
/** The jobs that run at once in a lane have at most this many pixels or points together. */
const GROUP_ITEMS = { cpu: 2 ** 19, gpu: 2 ** 24 };
const WIDEST_GROUP = 8;

export function bytesFor({ kind, items }: InputSize): number {
  return items * ITEM[kind].bytes;
}

/** For `jobs` jobs like this one. Gives undefined where they are best run one after another. */
export function layoutFor(
  work: readonly Work[],
  size: InputSize,
  jobs: number,
  { backend, threads, memory }: Resources,
): Layout | undefined {
  const nanoseconds =
    ITEM[size.kind].nanoseconds + (work.length > 0 ? costOf(work).nanoseconds : 0);
  const seconds = JOB_SECONDS + size.items * nanoseconds * 1e-9;
  const worthwhile = (jobs * seconds) / LANE_SECONDS;
  const fitting = memory / (LANE_BYTES + bytesFor(size));
  const most = backend === "gpu" ? GPU_LANES : Infinity;
  const lanes = Math.floor(Math.min(threads, jobs, worthwhile, fitting, most));
  if (lanes < 2) return undefined;
  const widthFor = (items: number): number =>
    Math.max(
      Math.floor(Math.min(items / size.items, memory / lanes / bytesFor(size) / 2, WIDEST_GROUP)),
      1,
    );
  const widths = { cpu: widthFor(GROUP_ITEMS.cpu), gpu: widthFor(GROUP_ITEMS.gpu) };
  const groups = Math.min(8, TURN_SECONDS / seconds / widths.cpu, jobs / lanes / widths.cpu / 4);
  return {
    lanes,
    depth: widths.cpu * Math.max(Math.floor(groups), 1),
    widths,
    backend,
    // Many small jobs gain nothing from threads of their own.
    threads:
      seconds < LANE_SECONDS / 2 || (backend === "gpu" && size.items < GROUP_ITEMS.gpu)
        ? 1
        : Math.floor(threads / lanes),
    memory,
  };
}
