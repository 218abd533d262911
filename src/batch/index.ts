// vicinal/pipeline in Node, where a pipeline also runs on many files at once.
import { availableParallelism } from "node:os";
import { memoryBudget } from "../node/memory.js";
import { checkDeclared, choice, flag, whole } from "../core/declarations.js";
import { invalid, show, type VicinalError } from "../core/errors.js";
import { type CallOptions, checkOptions } from "../core/options.js";
import { toPath } from "../node/file-source.js";
import { checkPipeline } from "../pipeline/check.js";
import { defaultFiles } from "../pipeline/files.node.js";
import type { Pipeline } from "../pipeline/types.js";
import type { Backend } from "./engines.js";
import { errorOf } from "./record.js";
import { BatchRun } from "./run.js";

export * from "../pipeline/index.js";

export interface JobResult {
  input: string;
  /** Only if each frame is a job. */
  frame?: number;
  facts: Record<string, unknown>;
  hints: string[];
  outputs: string[];
  error?: VicinalError;
}

export interface RunBatchOptions extends Pick<CallOptions, "signal" | "onProgress"> {
  backend?: Backend;
  threads?: number;
  /** The budget of all jobs together, in bytes or as "2GB". */
  memory?: number | string;
  /** Skips the inputs that the same batch had finished when it was interrupted. */
  resume?: boolean;
  /** `redis://` or `rediss://`: hands the jobs to the workers of that server. */
  queue?: string;
  /** Gets each job's result, in the order of the inputs. */
  onResult?: (result: JobResult) => unknown;
}

const DECLARED = { backend: choice("auto", "cpu", "gpu"), threads: whole(1), resume: flag() };

/** Runs a pipeline on each file, side by side. A bad file does not stop the others, and is among `failed`. */
export async function runBatch(
  pipeline: Pipeline,
  paths: readonly (string | URL)[],
  options: RunBatchOptions = {},
): Promise<{ jobs: number; failed: JobResult[] }> {
  checkOptions("runBatch", options, [...Object.keys(DECLARED), "memory", "queue", "onResult"]);
  checkDeclared(options, DECLARED);
  if (!Array.isArray(paths) || paths.length === 0)
    throw invalid(`runBatch takes a list of one or more paths, but got ${show(paths)}`);
  const {
    backend = "auto",
    threads = availableParallelism(),
    resume,
    queue,
    signal,
    onProgress,
    onResult,
  } = options;
  const outcome = { jobs: 0, failed: [] as JobResult[] };
  await new BatchRun({
    ...{ pipeline, backend, threads, resume, files: defaultFiles },
    inputs: paths.map(toPath),
    memory: memoryBudget(options.memory),
    steps: checkPipeline(pipeline),
    signal,
    runElsewhere:
      queue === undefined
        ? undefined
        : async (remote) =>
            (await import("../chunked/batch/calls.js")).runOnQueue(remote, {
              queue,
              signal,
              onProgress,
            }),
    async onFinished({ input, frame, report, failure, hints, outputs }, index) {
      const result: JobResult = {
        ...{ input, frame, facts: report?.facts ?? {}, outputs: [...outputs] },
        hints: hints.map(({ text }) => text.message),
        ...(failure && { error: errorOf(failure) as VicinalError }),
      };
      outcome.jobs++;
      if (failure) outcome.failed.push(result);
      await onResult?.(result);
      if (queue === undefined) onProgress?.(index / paths.length);
    },
  }).run();
  onProgress?.(1);
  return outcome;
}
