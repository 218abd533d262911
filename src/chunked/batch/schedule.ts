// A batch as one stage, in which each task does the jobs of a few inputs and stores their records.
import { deserialize, serialize } from "node:v8";
import { Engines } from "../../batch/engines.js";
import { Executor, type JobContext } from "../../batch/executor.js";
import { bytesFor } from "../../batch/layout.js";
import type { FinishedJob } from "../../batch/record.js";
import type { Engine } from "../../engine/operations.js";
import { refuseOn, useBlockingReads } from "../../node/file-source.js";
import { Batch } from "../../pipeline/batch.js";
import { checkPipeline } from "../../pipeline/check.js";
import { defaultFiles } from "../../pipeline/files.node.js";
import { checkRoom } from "../budget.js";
import type { Schedule, TaskContext } from "../schedule.js";
import type { Scratch } from "../scratch.js";
import type { State } from "../state.js";

export interface BatchRequest {
  /** As JSON text. */
  readonly pipeline: string;
  readonly inputs: readonly string[];
  /** The submitter's working folder, if any path is relative to it. */
  readonly workingFolder?: string;
}

export interface BatchLayout {
  readonly inputsPerTask: number;
}

/** Each job with the index of its input, in order. */
export type FinishedJobs = Iterable<[job: FinishedJob, index: number]>;

/** Every job runs on the engine that the worker was started with. */
class WorkerEngines extends Engines {
  constructor(private readonly context: TaskContext) {
    super("cpu", 1);
  }

  override choose(): Promise<Engine> {
    return this.context.engine();
  }
}

export async function batchSchedule(
  { request, layout }: State<BatchRequest, BatchLayout>,
  scratch: Scratch,
): Promise<Schedule<FinishedJobs>> {
  const [{ inputs, workingFolder }, { inputsPerTask }] = [request, layout];
  const steps = checkPipeline(JSON.parse(request.pipeline));
  const records = scratch.recordStore<{ jobs: Uint8Array }>("jobs");
  const tasks = Math.ceil(inputs.length / inputsPerTask);
  let planned: Batch | undefined;

  function enterWorkingFolder(): void {
    try {
      if (workingFolder !== undefined) process.chdir(workingFolder);
    } catch (error) {
      refuseOn("read", workingFolder!)(error);
    }
  }

  async function run(task: number, context: TaskContext): Promise<void> {
    enterWorkingFolder();
    useBlockingReads();
    const batch = (planned ??= new Batch(steps, inputs, defaultFiles));
    const executor = new Executor(steps, defaultFiles, new WorkerEngines(context));
    const jobs: [FinishedJob, number][] = [];
    const end = Math.min((task + 1) * inputsPerTask, inputs.length);
    for (let index = task * inputsPerTask; index < end; index++) {
      let needed = 0;
      const jobContext: JobContext = {
        jobsLeft: 1,
        isRecorded: false,
        accepts: (size) => (needed = bytesFor(size)) <= context.room,
        protect: (paths) => batch.protect(paths),
        planFrames: (input, count) => batch.planFrames(input, count),
      };
      for (let frame = 0, frames = 1; frame < frames; frame++) {
        const finished = await executor.perform(batch.plan(index, frame || undefined), jobContext);
        // The worker then runs the task again, with the machine to itself.
        if (!finished) return checkRoom(inputs[index], needed, context.room, "");
        jobs.push([{ ...finished, record: { ...finished.record, backend: "queue" } }, index]);
        frames = finished.record.frames ?? frames;
      }
    }
    records.write(task, { jobs: serialize(jobs) });
  }

  function* finishedJobs(): FinishedJobs {
    for (let task = 0; task < tasks; task++)
      yield* deserialize(records.read(task, "jobs")) as FinishedJobs;
  }

  return {
    stages: [{ name: "jobs", tasks, weight: 1, run }],
    taskBytes: 0,
    isSmall: false,
    finish: async () => finishedJobs(),
  };
}
