// The script of one worker process of a batch.
import { resolve } from "node:path";
import { setFlagsFromString } from "node:v8";
import { shareLoops } from "../cpu/loops.js";
import { discard } from "../node/discard.js";
import { useBlockingReads } from "../node/file-source.js";
import { checkPipeline } from "../pipeline/check.js";
import { defaultFiles } from "../pipeline/files.node.js";
import type { JobPlan } from "../pipeline/job.js";
import type { CheckedStep } from "../pipeline/step.js";
import { Engines } from "./engines.js";
import { Executor } from "./executor.js";
import type { FromLane, LaneSettings, Question, Reply, ToLane } from "./lanes.js";
import { bytesFor } from "./layout.js";
import { errorOf, type Failure, failureOf } from "./record.js";

let [settings, steps]: [LaneSettings?, CheckedStep[]?] = [];
/** One for each job that runs at once. The first opens the GPU for all. */
const executors: Executor[] = [];
let usesGpu = false;
/** For each open question, in order. */
const takeAnswers: ((answer: Failure | null) => void)[] = [];

function send(message: FromLane): void {
  process.send!(message, undefined, undefined, () => {});
}

function ask(question: Question): Promise<void> {
  send({ question });
  return new Promise((resolve, reject) => {
    takeAnswers.push((answer) => (answer ? reject(errorOf(answer)) : resolve()));
  });
}

/** The job is one of `width` that share the lane's memory. */
async function perform(plan: JobPlan, place: number, width: number): Promise<Reply> {
  const { jobsPerLane, memory, lanes, backend, threads } = settings!;
  executors[place] ??= new Executor(
    steps!,
    defaultFiles,
    new Engines(backend, threads, executors[0]?.engines),
  );
  const grids: ArrayBufferView[] = [];
  const reply = await executors[place]
    .perform(plan, {
      jobsLeft: jobsPerLane,
      isRecorded: true,
      accepts: (size) => bytesFor(size) <= memory / lanes / width,
      // The input itself is protected already, which saves most jobs the question.
      protect: (paths) =>
        paths.every((path) => path === resolve(plan.input)) ? undefined : ask({ protect: paths }),
      planFrames: (input, frames) => ask({ input, frames }),
      onGrid: (data) => void grids.push(data),
    })
    .then(
      (finished) => ({ finished }),
      (error: unknown) => ({ fatal: failureOf(error) }),
    );
  discard(grids);
  return reply;
}

async function performAll(plans: readonly JobPlan[]): Promise<void> {
  const replies: Reply[] = [];
  while (replies.length < plans.length) {
    const group = plans.slice(replies.length).slice(0, settings!.widths[usesGpu ? "gpu" : "cpu"]);
    const tries = await Promise.all(group.map((plan, at) => perform(plan, at, group.length)));
    for (const [at, reply] of tries.entries()) {
      const needsMoreRoom = !reply.finished && !reply.fatal && group.length > 1;
      replies.push(needsMoreRoom ? await perform(group[at], 0, 1) : reply);
    }
    usesGpu = replies.at(-1)!.finished?.record.backend === "gpu";
  }
  send({ replies });
  // The reply is written, and a wish to stop is heard, only on a turn of the event loop.
  await new Promise(setImmediate);
}

useBlockingReads();
// Most of a job's functions run too seldom to repay optimising them in each process. The loops of codecs still are.
setFlagsFromString("--interrupt-budget=4000000");
let last = Promise.resolve();
process.on("message", (message: ToLane) => {
  if ("settings" in message) {
    settings = message.settings;
    shareLoops(settings.threads, 0);
    steps = checkPipeline(settings.pipeline);
  } else if ("plans" in message) last = last.then(() => performAll(message.plans));
  else if ("answer" in message) takeAnswers.shift()!(message.answer);
  else process.exit();
});
process.on("disconnect", () => process.exit());
// Ctrl-C is sent to the whole process group, but only the parent decides what happens to the jobs.
for (const name of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(name, () => {});
