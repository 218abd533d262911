// The worker processes of a batch. Each reads, computes and writes whole jobs. They are processes
// because threads share one address space, and then wait for each other's page faults.
import { type ChildProcess, fork } from "node:child_process";
import { fileURLToPath } from "node:url";
import { VicinalError } from "../core/errors.js";
import type { JobPlan, Protection } from "../pipeline/job.js";
import { GPU_LANES, type Layout } from "./layout.js";
import { errorOf, type Failure, failureOf, type FinishedJob } from "./record.js";

export interface LaneSettings extends Layout {
  readonly pipeline: unknown;
  readonly jobsPerLane: number;
}

export type Question = { protect: readonly string[] } | { input: string; frames: number };
/** It has neither part if the job needs more than a lane's share of the memory. */
export type Reply = { finished?: FinishedJob; fatal?: Failure };
export type ToLane =
  { settings: LaneSettings } | { plans: JobPlan[] } | { answer: Failure | null } | { stop: true };
export type FromLane = { replies: Reply[] } | { question: Question };

/**
 * The other cores have jobs of their own, so they are not asked to collect garbage. With a smaller heap,
 * the arrays of every hundred small jobs would set off a full collection.
 */
const NODE_FLAGS = [
  "--single-threaded-gc",
  "--min-semi-space-size=8",
  "--initial-old-space-size=64",
];

/** With these, glibc keeps one job's arrays for the next, in huge pages, and does not hand them back to the system. */
const KEPT_MEMORY = {
  MALLOC_MMAP_THRESHOLD_: `${2 ** 25}`,
  MALLOC_TRIM_THRESHOLD_: `${2 ** 27}`,
  GLIBC_TUNABLES: "glibc.malloc.hugetlb=1",
};

interface Task {
  readonly plan: JobPlan;
  resolve(finished?: FinishedJob): void;
  reject(error: unknown): void;
}

interface Lane {
  readonly child: ChildProcess;
  /** It works through them in order. */
  readonly tasks: Task[];
  readonly ended: Promise<unknown>;
  /** The jobs that it is given at once, which are more after it has used a GPU. */
  depth: number;
  /** The jobs that it runs at once. */
  width: number;
  /** It was started early, and is not needed. */
  isDismissed?: boolean;
}

/** A message to a process that has ended is lost, and its end is reported apart. */
function send({ child }: Lane, message: ToLane): void {
  child.send(message, () => {});
}

export class Lanes {
  private readonly lanes: Lane[] = [];
  private readonly spare: Lane[] = [];
  private readonly waiting: Task[] = [];
  private handing?: NodeJS.Immediate;
  private failure?: Error;
  private settings!: LaneSettings;
  private protection!: Protection;

  /** Starts this many processes ahead of `open`, so that they load while the inputs are checked. */
  constructor(early: number) {
    while (this.spare.length < early) this.spare.push(this.start());
  }

  /** Under `auto` the first lanes may take the GPU, while the others keep the cores busy. */
  open(settings: LaneSettings, protection: Protection): this {
    [this.settings, this.protection] = [settings, protection];
    for (let index = 0; index < settings.lanes; index++) {
      const lane = this.spare.shift() ?? this.start();
      [lane.depth, lane.width] = [settings.depth, settings.widths.cpu];
      this.lanes.push(lane);
      send(lane, { settings: index < GPU_LANES ? settings : { ...settings, backend: "cpu" } });
    }
    void this.stopSpare();
    return this;
  }

  private start(): Lane {
    // The build bundles the script with the command line, since modules load slowly.
    const child = fork(fileURLToPath(new URL("../cli/lane.js", import.meta.url)), {
      execArgv: NODE_FLAGS,
      env: { ...KEPT_MEMORY, ...process.env },
      serialization: "advanced",
      // Errors come as messages. A GPU driver's warnings would be printed once for each lane.
      stdio: ["ignore", "ignore", "ignore", "ipc"],
    });
    const ended = new Promise<unknown>((resolve) =>
      child.on("error", resolve).on("exit", (status, signal) => resolve(signal ?? status)),
    );
    const lane: Lane = {
      child,
      tasks: [],
      depth: 1,
      width: 1,
      ended: ended.then((cause) => this.abandon(lane, cause)),
    };
    child.on("message", (message: FromLane) => this.receive(lane, message));
    return lane;
  }

  private abandon({ tasks, isDismissed }: Lane, cause: unknown): void {
    if (isDismissed) return;
    this.failure ??= new VicinalError(
      "device-lost",
      (name) =>
        `a process of the batch has ended (${String(cause)}): try again with ${name("resume")}, and with fewer ${name("threads")} if memory ran out`,
    );
    for (const task of [...tasks.splice(0), ...this.waiting.splice(0)]) task.reject(this.failure);
  }

  private receive(lane: Lane, message: FromLane): void {
    if ("question" in message) return void this.answer(lane, message.question);
    for (const { finished, fatal } of message.replies) {
      const task = lane.tasks.shift();
      if (finished?.record.backend === "gpu") lane.depth = lane.width = this.settings.widths.gpu;
      if (fatal) task?.reject(errorOf(fatal));
      else task?.resolve(finished);
    }
    this.hand();
  }

  private async answer(lane: Lane, question: Question): Promise<void> {
    let answer = null;
    try {
      if ("protect" in question) await this.protection.protect(question.protect);
      else await this.protection.planFrames(question.input, question.frames);
    } catch (error) {
      answer = failureOf(error);
    }
    send(lane, { answer });
  }

  /** Gives groups of waiting jobs to the lanes that have the fewest. A lane with small jobs gets a group ahead. */
  private hand(): void {
    const loadOf = ({ tasks, depth }: Lane): number => tasks.length / depth;
    while (this.waiting.length > 0) {
      const lane = this.lanes.reduce((a, b) => (loadOf(b) < loadOf(a) ? b : a));
      const { depth } = lane;
      if (lane.tasks.length >= 2 * depth - 1 || lane.tasks.length > depth) return;
      // The last jobs go in smaller groups, so that all lanes end together.
      const share = Math.ceil(this.waiting.length / this.lanes.length);
      const tasks = this.waiting.splice(0, Math.min(depth, Math.max(share, lane.width)));
      lane.tasks.push(...tasks);
      send(lane, { plans: tasks.map(({ plan }) => plan) });
    }
  }

  /** Gives undefined for a job that is too large for a lane. */
  perform(plan: JobPlan): Promise<FinishedJob | undefined> {
    return new Promise((resolve, reject) => {
      if (this.failure) throw this.failure;
      this.waiting.push({ plan, resolve, reject });
      this.handing ??= setImmediate(() => ((this.handing = undefined), this.hand()));
    });
  }

  /** Ends the processes that were started early and have got no lane. */
  stopSpare(): Promise<unknown> {
    for (const lane of this.spare) {
      lane.isDismissed = true;
      // A process that failed to start has no id, and Node would signal this whole group instead.
      if (lane.child.pid) lane.child.kill("SIGKILL");
    }
    return Promise.all(this.spare.map(({ ended }) => ended));
  }

  /** Ends lanes that have no job left. They are not awaited, since closing a GPU can take a second. */
  release(): void {
    for (const lane of this.lanes.splice(0)) {
      send(lane, { stop: true });
      lane.child.unref();
      lane.child.channel?.unref();
    }
  }

  /** Each lane gives up its job, and removes that job's drafts. */
  async stop(): Promise<void> {
    for (const lane of this.lanes) send(lane, { stop: true });
    await Promise.all([this.stopSpare(), ...this.lanes.map(({ ended }) => ended)]);
  }
}
