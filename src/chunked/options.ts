// The options that all chunked calls share, and their checks.
import { availableParallelism } from "node:os";
import { invalid, invalidOption, show } from "../core/errors.js";
import { checkKeys, checkOptions, checkWhole } from "../core/options.js";
import { unsupported } from "../io/faults.js";
import { formatOf } from "../io/formats.js";
import { toPath } from "../node/file-source.js";
import { memoryBudget } from "../node/memory.js";
import { type Address, parseAddress } from "./queue/address.js";

export type Backend = "cpu" | "gpu";

/** The resources of one machine that the work may use. */
export interface MachineOptions {
  /**
   * The memory for all processes together, in bytes or as text such as "2GB". The default is half
   * of the machine's memory.
   */
  memory?: number | string;
  /**
   * The largest number of tasks at a time, each in its own process. The default is one for each
   * core, as far as `memory` allows.
   */
  workers?: number;
  /** The workers' engine; "cpu" by default. */
  backend?: Backend;
  signal?: AbortSignal;
  /**
   * Is called with a message when the work is delayed, as by a lost server, and when a run resumes.
   */
  onNotice?: (text: string) => void;
}

export interface RunOptions extends MachineOptions {
  /**
   * The folder to write. Until it is complete, it is kept with the run's state in `output +
   * ".partial"`.
   */
  output?: string | URL;
  /** Where a run without `output` keeps its state. By default it is temporary, and cannot resume. */
  scratch?: string | URL;
  /** `redis://` or `rediss://`: hands the tasks to the workers of that server. */
  queue?: string;
  onProgress?: (fraction: number) => void;
}

export interface Machine extends Pick<MachineOptions, "signal" | "workers"> {
  readonly memory: number;
  readonly backend: Backend;
  readonly notify: (text: string) => void;
}

export interface Settings extends Machine, Pick<RunOptions, "onProgress"> {
  readonly output?: string;
  readonly scratch?: string;
  readonly queue?: Address;
}

export const MACHINE_OPTIONS = ["memory", "workers", "backend", "signal", "onNotice"];
const RUN_OPTIONS = [...MACHINE_OPTIONS, "output", "scratch", "queue", "onProgress"];

export function checkMachine({
  memory,
  workers,
  backend = "cpu",
  signal,
  onNotice,
}: MachineOptions): Machine {
  checkOptions("this call", { signal }, []);
  if (backend !== "cpu" && backend !== "gpu") {
    throw invalidOption("backend", `must be "cpu" or "gpu", but is ${show(backend)}`);
  }
  if (onNotice !== undefined && typeof onNotice !== "function") {
    throw invalidOption("onNotice", `must be a function, but is ${show(onNotice)}`);
  }
  if (workers !== undefined) checkWhole("workers", workers, 1, 1024);
  return {
    memory: memoryBudget(memory),
    workers,
    backend,
    signal,
    notify: (text) => onNotice?.(text),
  };
}

/** Each process opens the GPU separately, and this many are enough to keep it busy. */
const GPU_WORKERS = 4;

export function mostWorkers({ workers, backend }: Machine): number {
  return workers ?? Math.min(availableParallelism(), backend === "gpu" ? GPU_WORKERS : Infinity);
}

export function checkRun(
  call: string,
  given: RunOptions | undefined,
  own: readonly string[],
): Settings {
  const options = checkKeys(call, given, [...own, ...RUN_OPTIONS]);
  const { queue, onProgress } = options;
  checkOptions(call, { onProgress }, []);
  const [output, scratch] = [options.output, options.scratch].map((path) =>
    path === undefined ? undefined : toPath(path),
  );
  if (output !== undefined && formatOf(output)) {
    throw unsupported(
      `${output} names a file, but a chunked result is a folder: use .zarr, or for tiles a plain name`,
    );
  }
  if (output !== undefined && scratch !== undefined) {
    throw invalid("a run with an output keeps its state beside it: leave out scratch");
  }
  if (queue !== undefined && (output ?? scratch) === undefined) {
    throw invalid(
      (name) =>
        `workers need a folder that they share: give ${name("output")} or ${name("scratch")}`,
    );
  }
  const address = queue === undefined ? undefined : parseAddress(queue);
  return { ...checkMachine(options), output, scratch, onProgress, queue: address };
}

/** The named options that were given. */
export function pick<T extends object>(
  options: T | undefined,
  names: readonly string[],
): Partial<T> {
  const entries = names.map((name) => [name, options?.[name as keyof T]]);
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined));
}
