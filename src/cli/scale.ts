// The flags for data beyond memory, and the choice between memory and chunks.
import type { Command } from "commander";
import { VicinalError } from "vicinal";
import type { MachineOptions, RunOptions } from "vicinal/chunked";
import type * as Chunked from "vicinal/chunked";
import { describeZarr, type ZarrFacts } from "vicinal/node";
import type { BatchItem } from "./batch-item.js";
import { EXIT, isRefusal, UsageError } from "./failure.js";
import { type FilterFlags, filterSteps } from "./filters.js";
import { firstGiven, wordRefusal } from "./flag-names.js";
import { geometryOf, gridFileOptions, type GridFlags } from "./grid-input.js";
import { type GridOutputFlags, writesTiff } from "./grid-output.js";
import { isZarrName, pathFor, SIGNALS } from "./outputs.js";
import type { RunFlags } from "./run-flags.js";
import { chunkShape, oneOf, whole } from "./values.js";

export interface MachineFlags extends Pick<RunFlags, "backend" | "threads"> {
  memory?: string;
  workers?: number;
}

export interface ScaleFlags extends MachineFlags, Omit<GridOutputFlags, "dtype"> {
  queue?: string;
  scratch?: string;
  chunks?: number[];
}

export function addMachineFlags(command: Command): Command {
  return command
    .option(
      "--memory <size>",
      "the budget of all processes, such as 2GB (default: half the machine's)",
    )
    .option("--workers <n>", "the most tasks at a time (default: one a core)", whole(1, 1024));
}

export function addScaleFlags(command: Command, input: "Zarr" | "Zarr labels" | "tiles"): Command {
  addMachineFlags(command.optionsGroup(`Beyond memory, for ${input}:`))
    .option("--queue <url>", "hand the tasks to the workers of redis://host:6379")
    .option("--scratch <folder>", "where a run without -o keeps its state");
  if (input !== "Zarr") return command;
  return command
    .option("--chunks <z,y,x>", "the output's chunks, and the unit of work", chunkShape)
    .option(
      "--compression <name>",
      "of the output: zstd (default) or none; of a TIFF: none (default) or deflate",
      oneOf("zstd", "none", "deflate"),
    );
}

/** Loads the chunked calls, and checks the one flag that takes them to check. */
export async function loadChunked({ memory }: MachineFlags): Promise<typeof Chunked> {
  const chunked = await import("vicinal/chunked");
  try {
    chunked.memoryBudget(memory);
  } catch (error) {
    throw isRefusal(error) ? new UsageError(wordRefusal(error)) : error;
  }
  return chunked;
}

/** `auto` takes the CPU: the time goes into files and codecs, which a GPU does not shorten. */
export function machineOptions({
  memory,
  workers,
  threads,
  backend,
}: MachineFlags): MachineOptions {
  return { memory, workers: workers ?? threads, backend: backend === "gpu" ? "gpu" : "cpu" };
}

/** The first flag that only work in chunks has a use for. */
function askingForChunks(flags: ScaleFlags): string | undefined {
  const isForTiff = writesTiff(flags) && flags.compression !== "zstd";
  const compression = isForTiff ? [] : (["compression"] as const);
  return firstGiven(flags, ["queue", "chunks", "workers", "scratch", ...compression]);
}

export function refuseScaleFlags(flags: ScaleFlags, wayOut: string): void {
  const flag = firstGiven(flags, ["memory"]) ?? askingForChunks(flags);
  if (flag) throw new VicinalError("invalid-input", `${flag} is for ${wayOut}`);
}

/** Beside the input: the result, the engine's own memory, and one step of clean-up. */
const BYTES_PER_CELL = 12;
/** From here on the codecs take so long that it pays to start workers. */
export const LARGE_ZARR_CELLS = 2 ** 27;

export function cellsOf({ shape }: ZarrFacts): number {
  return shape.reduce((cells, side) => cells * side);
}

/** The input's facts if it is to be worked on in chunks. `inMemoryOnly` is a flag that forbids that. */
export async function chooseChunks(
  item: BatchItem,
  flags: GridFlags & ScaleFlags,
  inMemoryOnly: string | undefined,
): Promise<ZarrFacts | undefined> {
  const facts = await describeZarr(item.input, gridFileOptions(flags));
  if (!facts)
    return void refuseScaleFlags(flags, "Zarr, and other files are read whole: leave it out");
  const cells = cellsOf(facts);
  const bytes = cells * (BYTES_PER_CELL + Number(/\d+/.exec(facts.dtype)) / 8);
  const fits = cells < 2 ** 31 && bytes <= (await loadChunked(flags)).memoryBudget(flags.memory);
  const asked = askingForChunks(flags);
  let obstacle = inMemoryOnly;
  if (flags.output !== undefined && !isZarrName(flags.output))
    obstacle = "an output that is no .zarr";
  if (!obstacle) {
    // Otsu's method reads the chunks twice more, and takes a wider range of integers in memory.
    const isLarge = cells >= LARGE_ZARR_CELLS && flags.threshold !== "otsu";
    return asked || !fits || isLarge ? item.opened(facts) : undefined;
  }
  if (!asked && fits) return undefined;
  const wayOut = asked
    ? `leave out that or ${asked}`
    : `do without it${cells < 2 ** 31 ? `, or give --memory ${Math.ceil(bytes / 1e6)}MB` : ""}`;
  throw new VicinalError(
    asked ? "invalid-input" : "too-large",
    `${obstacle} needs the whole grid in memory: ${wayOut}`,
  );
}

/** The options that the grid flags stand for. */
export function gridOptions(
  flags: GridFlags & ScaleFlags,
  facts: ZarrFacts,
): Omit<Chunked.ChunkedLabelOptions, keyof RunOptions> {
  const { channel, frame, axes, raw, range, invert, chunks } = flags;
  const compression = flags.compression as "zstd" | "none" | undefined;
  const threshold = flags.threshold as number | bigint | undefined;
  const { periodic, spacing: inForce } = geometryOf(flags, facts);
  const spacing = flags.spacing && inForce;
  return {
    channel,
    frame,
    axes,
    raw,
    threshold,
    range,
    invert,
    spacing,
    periodic,
    chunks,
    compression,
  };
}

/** Aborts on Ctrl-C. A second one ends the process at once. */
export function interruption(): { signal: AbortSignal; release(): void } {
  const controller = new AbortController();
  const release = (): void => SIGNALS.forEach((name) => process.off(name, abort));
  const abort = (): void => (release(), controller.abort());
  for (const name of SIGNALS) process.on(name, abort);
  return { signal: controller.signal, release };
}

export async function runChunked<Result>(
  item: BatchItem<"output">,
  flags: ScaleFlags,
  call: (chunked: typeof Chunked, options: RunOptions) => Promise<Result>,
): Promise<Result> {
  await item.checkBackend();
  const chunked = await loadChunked(flags);
  const { signal, release } = interruption();
  const options = {
    ...machineOptions(flags),
    output: item.pathOf("output"),
    scratch: flags.scratch && pathFor(flags.scratch, item.input),
    queue: flags.queue,
    signal,
    onProgress: item.onLongProgress,
    onNotice: item.hint,
  };
  try {
    return await call(chunked, options);
  } catch (error) {
    if (!signal.aborted) throw error;
    if (options.output ?? options.scratch) item.hint("interrupted: the same command resumes");
    return process.exit(EXIT.interrupted);
  } finally {
    release();
  }
}

/** The same for a call on the input's foreground, after its filters and with Otsu's threshold found. */
export function runOnForeground<Result>(
  item: BatchItem<"output">,
  flags: GridFlags & FilterFlags & ScaleFlags,
  facts: ZarrFacts,
  call: (
    chunked: typeof Chunked,
    path: string | URL,
    options: Chunked.ChunkedLabelOptions,
  ) => Promise<Result>,
): Promise<Result> {
  const { threshold, range, invert, periodic, ...choice } = gridOptions(flags, facts);
  const steps = { ...filterSteps(flags), otsu: flags.threshold === "otsu" };
  return runChunked(item, flags, (chunked, run) => {
    item.ranOn(run.queue ? "queue" : run.backend!);
    return chunked.prepared(item.input, { ...choice, ...run, ...steps }, (grid) =>
      call(chunked, grid.path, {
        ...choice,
        ...run,
        ...grid.options,
        threshold: grid.threshold ?? threshold,
        range,
        invert,
        periodic,
      }),
    );
  });
}
