// The script of one worker process of a batch.
import { resolve } from "node:path";
import { useBlockingReads } from "../node/file-source.js";
import { checkPipeline } from "../pipeline/check.js";
import { defaultFiles } from "../pipeline/files.node.js";
import type { JobPlan } from "../pipeline/job.js";
import { Engines } from "./engines.js";
import { Executor } from "./executor.js";
import type { FromLane, LaneSettings, Question, Reply, ToLane } from "./lanes.js";
import { bytesFor } from "./layout.js";
import { errorOf, type Failure, failureOf } from "./record.js";

let [settings, executor]: [LaneSettings?, Executor?] = [];
let takeAnswer: (answer: Failure | null) => void;

function send(message: FromLane): void {
  process.send!(message, undefined, undefined, () => {});
}

function ask(question: Question): Promise<void> {
  send({ question });
  return new Promise((resolve, reject) => {
    takeAnswer = (answer) => (answer ? reject(errorOf(answer)) : resolve());
  });
}

async function perform(plan: JobPlan): Promise<Reply> {
  const { jobsPerLane, memory, lanes } = settings!;
  let isTooLarge = false;
  const reply = await executor!
    .perform(plan, {
      jobsLeft: jobsPerLane,
      isRecorded: true,
      onSize(size) {
        isTooLarge = bytesFor(size) > memory / lanes;
        if (isTooLarge) throw new RangeError("the job is too large for a lane");
      },
      // The input itself is protected already, which saves most jobs the question.
      protect: (paths) =>
        paths.every((path) => path === resolve(plan.input)) ? undefined : ask({ protect: paths }),
      planFrames: (input, frames) => ask({ input, frames }),
    })
    .then(
      (finished) => ({ finished }),
      (error: unknown) => ({ fatal: failureOf(error) }),
    );
  return isTooLarge ? {} : reply;
}

async function performAll(plans: readonly JobPlan[]): Promise<void> {
  const replies = [];
  for (const plan of plans) replies.push(await perform(plan));
  send({ replies });
  // The reply is written, and a wish to stop is heard, only on a turn of the event loop.
  await new Promise(setImmediate);
}

useBlockingReads();
let last = Promise.resolve();
process.on("message", (message: ToLane) => {
  if ("settings" in message) {
    const { pipeline, backend, threads } = (settings = message.settings);
    executor = new Executor(checkPipeline(pipeline), defaultFiles, new Engines(backend, threads));
  } else if ("plans" in message) last = last.then(() => performAll(message.plans));
  else if ("answer" in message) takeAnswer(message.answer);
  else process.exit();
});
process.on("disconnect", () => process.exit());
// Ctrl-C is sent to the whole process group, but only the parent decides what happens to the jobs.
for (const name of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(name, () => {});
