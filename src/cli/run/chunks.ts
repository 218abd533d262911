// The choice between memory and chunks.
import type * as Chunked from "../../chunked/pipeline-run.js";
import { statSync } from "node:fs";
import { memoryBudget } from "../../node/memory.js";
import type { MachineOptions } from "../../chunked/options.js";
import { cellsIn } from "../../core/boxes.js";
import { bytesOf } from "../../core/dtype.js";
import { invalid, VicinalError } from "../../core/errors.js";
import { READ_GRID_OPTIONS } from "../../io/options.js";
import { describeZarr } from "../../node/index.js";
import { holdsZarr, namesZarr } from "../../node/zarr/detect.js";
import { inStep, PipelineError } from "../../pipeline/errors.js";
import type { Job } from "../../pipeline/job.js";
import { isZarrName } from "../../pipeline/paths.js";
import { type CheckedStep, picked } from "../../pipeline/step.js";
import { firstGiven } from "../../presets/flags.js";
import type { RunFlags } from "../../presets/run-flags.js";

export function budgetOf({ memory }: RunFlags): number {
  try {
    return memoryBudget(memory);
  } catch (error) {
    throw inStep(error, undefined, true);
  }
}

export function loadChunked(): Promise<typeof Chunked> {
  return import("../../chunked/pipeline-run.js");
}

/** `auto` takes the CPU: the time goes into files and codecs, which a GPU does not shorten. */
export function machineOptions({ memory, workers, threads, backend }: RunFlags): MachineOptions {
  return { memory, workers: workers ?? threads, backend: backend === "gpu" ? "gpu" : "cpu" };
}

/** Beside the input: the result, the engine's own memory, and one step of clean-up. */
const BYTES_PER_PIXEL = 12;
/** From here on the codecs take so long that it pays to start workers. */
export const LARGE_ZARR_PIXELS = 2 ** 27;

export function isFolder(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;
}

/** Tells from the names and the folders alone. */
export function mayNeedChunks(
  [{ kind, options }]: readonly CheckedStep[],
  inputs: readonly string[],
  hasOnlyFiles = false,
): boolean {
  const isStore = (path: string): boolean =>
    namesZarr(path) || (!hasOnlyFiles && isFolder(path) && (kind === "cloud" || holdsZarr(path)));
  return options.path === undefined ? inputs.some(isStore) : isStore(options.path as string);
}

/** Whether a job is to run in chunks: on a large Zarr store, on one that is asked to, or on a folder of tiles. */
export async function needsChunks(
  steps: readonly CheckedStep[],
  job: Job,
  flags: RunFlags,
  isBatch: boolean,
): Promise<boolean> {
  const [{ kind, options }] = steps;
  const path = job.pathOf(options.path as string | undefined);
  const compresses = steps.some(
    ({ name, options }) =>
      name === "write" &&
      options.compression &&
      (isZarrName(options.path as string) || options.compression === "zstd"),
  );
  const asked =
    firstGiven(flags, ["queue", "chunks", "workers", "scratch"]) ??
    (compresses ? "--compression" : undefined);
  if (kind === "cloud" && isFolder(path)) return true;
  const choice = {
    ...picked(READ_GRID_OPTIONS, options),
    ...(options.frame === "all" && { frame: job.plan.frame }),
  };
  const facts = kind === "cloud" ? undefined : await describeZarr(path, choice);
  if (!facts) {
    const flag = (isBatch ? undefined : firstGiven(flags, ["memory"])) ?? asked;
    const use =
      kind === "cloud"
        ? "a folder of LAS or LAZ tiles, and a file is"
        : "Zarr, and other files are";
    if (flag) throw invalid(`${flag} is for ${use} read whole: leave it out`);
    return false;
  }
  const { obstacleOf } = await loadChunked();
  const pixels = cellsIn(facts.shape);
  const bytes = pixels * (BYTES_PER_PIXEL + bytesOf(facts.dtype));
  const fits = pixels < 2 ** 31 && bytes <= memoryBudget(flags.memory);
  const obstacle = obstacleOf(steps, job.pathOf);
  if (!obstacle) {
    // A threshold's method reads the chunks twice more, and some shape columns need the whole grid.
    const prefersMemory = steps.some(({ options }) => options.method ?? options.shapes);
    return !!asked || !fits || (pixels >= LARGE_ZARR_PIXELS && !prefersMemory);
  }
  if (!asked && fits) return false;
  const wayOut = asked
    ? `leave out that or ${asked}`
    : `do without it${pixels < 2 ** 31 ? `, or give --memory ${Math.ceil(bytes / 1e6)}MB` : ""}`;
  const fault = new VicinalError(
    asked ? "invalid-input" : "too-large",
    (name) => `${obstacle.what(name)} needs the whole grid in memory: ${wayOut}`,
  );
  throw new PipelineError(fault, obstacle.step);
}
