// vicinal/pipeline: a whole job as data, in Node or in a browser.
import { defaultFiles } from "#files";
import { checkCloud, type Cloud, type Coordinates, type Points } from "../core/cloud.js";
import { invalid } from "../core/errors.js";
import { checkGrid, contiguousData, type Grid, gridLike } from "../core/grid.js";
import { type CallOptions, checkKeys } from "../core/options.js";
import { openCpu } from "../engine/cpu.js";
import type { Engine } from "../engine/operations.js";
import type { CloudFile } from "../io/cloud-types.js";
import type { FileInput, GridFile } from "../io/types.js";
import { lineageColumns } from "../ops/track/lineage.js";
import { Batch } from "./batch.js";
import { checkPipeline } from "./check.js";
import { pairBatches } from "./cloud-output.js";
import { cropped } from "./clouds.js";
import { workspaceOf } from "./environment.js";
import { worded } from "./errors.js";
import type { Files } from "./files.js";
import { type FileFunctions, filesOf } from "./given-files.js";
import type { JobFiles } from "./job-files.js";
import { geometryToWrite } from "./placement.js";
import { StepRunner } from "./run.js";
import type { CheckedStep } from "./step.js";
import type { Pipeline, PipelineResult, PipelineValue } from "./types.js";
import type { StepValue } from "./values.js";

export type { Pipeline, PipelineResult, PipelineStep, PipelineValue } from "./types.js";

export interface RunPipelineOptions
  extends FileFunctions, Pick<CallOptions, "signal" | "onProgress"> {
  /** By default the CPU, on all cores. */
  engine?: Engine;
}

/** A path, a file's contents, or a grid or a cloud in memory. */
export type PipelineInput = string | FileInput | Grid | Points;

/** Lets `files` read an input that has no path, under the name that this gives. */
function withInput(files: Files, input: PipelineInput): [Files, string] {
  if (typeof input === "string") return [files, input];
  const name = input instanceof File ? input.name : "input";
  const isContents =
    input instanceof Blob || input instanceof ArrayBuffer || input instanceof Uint8Array;
  const decoded = filesOf({ read: () => input as FileInput });
  const meta = { format: "npy", ...(input as Partial<GridFile>).meta };
  const asGrid = (): GridFile => {
    const grid = checkGrid(input as Grid, "the input");
    return { ...gridLike(grid, contiguousData(grid)), meta };
  };
  const asCloud = (): CloudFile => {
    const cloud = ArrayBuffer.isView(input)
      ? { positions: input as Coordinates }
      : (input as Cloud);
    const { stride, positionOffset } = { stride: 3, positionOffset: 0, ...cloud };
    checkCloud(cloud);
    if (stride === 3 && positionOffset === 0)
      return { attributes: {}, ...cloud, meta } as CloudFile;
    throw invalid("a pipeline takes a cloud whose positions are x, y and z alone");
  };
  const own: Files = {
    ...files,
    readGrid: async (path, options) =>
      path !== name
        ? files.readGrid(path, options)
        : isContents
          ? decoded.readGrid(path, options)
          : asGrid(),
    readCloud: async (path, options) =>
      path !== name
        ? files.readCloud(path, options)
        : isContents
          ? decoded.readCloud(path, options)
          : asCloud(),
  };
  return [own, name];
}

async function toPublic(
  value: StepValue,
  step: CheckedStep,
  runner: StepRunner,
): Promise<PipelineValue> {
  switch (value.kind) {
    case "grid":
      return {
        ...(await runner.toHost(await runner.applyRule(value, step))),
        ...geometryToWrite(value),
      };
    case "cloud":
      return (value.keepsAll ? value : cropped(value)).file;
    case "lineage":
      return lineageColumns(value.tracks());
    case "table":
    case "network":
      return value.columns;
    case "pairs":
      return [...pairBatches(value.pairs, Infinity)][0];
    case "outlines":
      return value.outlines;
    case "lines":
      return value.lines;
    case "picture":
      return value.image;
    case "matrix":
      return value.matrix;
  }
}

/** Runs a pipeline on one input. Gives the last step's result, and those of the steps that have a name. */
export async function runPipeline<const P extends Pipeline>(
  pipeline: P,
  input: PipelineInput,
  options?: RunPipelineOptions,
): Promise<PipelineResult<P>> {
  const { engine, read, write, signal, onProgress } = checkKeys("runPipeline", options, [
    "engine",
    "read",
    "write",
    "signal",
    "onProgress",
  ]);
  const steps = checkPipeline(pipeline);
  const [files, name] = withInput((read ?? write) ? filesOf({ read, write }) : defaultFiles, input);
  const [hints, outputs] = [new Set<string>(), new Set<string>()];
  const keeps = (step: CheckedStep): boolean => step.as !== undefined || step === steps.at(-1);
  const [chosen, values] = [engine ?? (await openCpu()), new Map<CheckedStep, PipelineValue>()];
  let facts = {};
  try {
    await new Batch(steps, [name], files).run(async (job) => {
      const runner = new StepRunner();
      const work = async (own: JobFiles): Promise<void> => {
        const outcome = await runner.run(
          steps,
          {
            ...own,
            signal,
            onProgress,
            workspace: async () => workspaceOf(chosen),
            hint: (text) => hints.add(worded(text)),
          },
          keeps,
        );
        for (const [step, value] of outcome.values)
          values.set(step, await toPublic(value, step, runner));
        facts = outcome.facts;
      };
      await job.perform(files, work).finally(() => runner.dispose());
      for (const path of job.outputs) outputs.add(path);
    });
  } finally {
    if (!engine) chosen.dispose();
  }
  const named = [...values].flatMap(([{ as }, value]) =>
    as === undefined ? [] : [[as, value] as const],
  );
  const found = {
    result: values.get(steps.at(-1)!),
    named: Object.fromEntries(named),
    facts,
    hints: [...hints],
    outputs: [...outputs],
  };
  return found as unknown as PipelineResult<P>;
}
