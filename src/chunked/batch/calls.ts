// Hands a batch to the workers of a queue, as a chunked run whose units are inputs.
import { statSync } from "node:fs";
import { dirname, isAbsolute, resolve } from "node:path";
import type { RemoteBatch } from "../../batch/run.js";
import { toJson } from "../../pipeline/option-text.js";
import { checkRun, type RunOptions } from "../options.js";
import { submit } from "../submit.js";
import type { BatchLayout, BatchRequest, FinishedJobs } from "./schedule.js";

/** A task has about this many bytes to read, which repays its way through the server and the disk. */
const TASK_BYTES = 2 ** 24;
const MOST_INPUTS_PER_TASK = 64;
/** A short batch is still cut into this many tasks, so that all workers get some. */
const FEWEST_TASKS = 64;

function layoutOf(inputs: readonly string[]): BatchLayout {
  const facts = statSync(inputs[0], { throwIfNoEntry: false });
  const bySize = facts?.isFile() ? TASK_BYTES / facts.size : 1;
  const most = Math.min(bySize, MOST_INPUTS_PER_TASK, inputs.length / FEWEST_TASKS);
  return { inputsPerTask: Math.max(Math.floor(most), 1) };
}

export async function runOnQueue(
  { batch, pipeline, folder, report }: RemoteBatch,
  options: RunOptions,
): Promise<void> {
  const { inputs } = batch;
  const paths = inputs.flatMap((input) => batch.pathsOf(input));
  // A worker sees only its own inputs' frames, so those of two inputs are kept apart here.
  if (batch.isEachFrame) for (const input of inputs) batch.planFrames(input, 1);
  const request: BatchRequest = {
    pipeline: toJson(pipeline),
    inputs,
    workingFolder: paths.every(isAbsolute) ? undefined : resolve(),
  };
  await submit<FinishedJobs>(
    {
      call: "batch",
      inputs: inputs.flatMap((input) => batch.sourcesOf(input)),
      places: [...new Set(paths.map((path) => dirname(resolve(path))))],
      request: () => request,
      layout: () => layoutOf(inputs),
      async collect(jobs) {
        for (const [job, index] of jobs) await report(job, index);
      },
    },
    checkRun("a batch", { ...options, scratch: folder }, []),
  );
}
