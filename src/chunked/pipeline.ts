// The shape of all chunked work: stages in a row, each of tasks that can run in any order.
import type { Engine } from "../engine/operations.js";

/** What a task runs on. */
export interface TaskContext {
  engine(): Promise<Engine>;
  /** Announces the most that the task will hold, and is refused if the budget lacks it. */
  reserve(what: string, bytes: number, wayOut: string): Promise<void>;
}

export interface Stage {
  readonly name: string;
  readonly tasks: number;
  /** The stage's time, in proportion to the others'. */
  readonly weight: number;
  /** Gathers the records of all tasks before it, and so runs in the submitter. */
  readonly gathers?: boolean;
  /** The kinds of record that are of no more use once the stage is finished. */
  readonly frees?: readonly string[];
  /** Must write the same bytes each time, since it may run again. */
  run(index: number, context: TaskContext): Promise<void>;
}

export interface Pipeline<Result = unknown> {
  readonly stages: readonly Stage[];
  /** The memory that one task is expected to need. */
  readonly taskBytes: number;
  /** The work is over sooner than processes would start. */
  readonly isSmall: boolean;
  /** Completes the output, in the submitter. */
  finish(context: TaskContext): Promise<Result>;
}

/** Names a task. It is all that travels to a worker: the data goes through the files. */
export interface Task {
  /** The absolute path of the state file's folder. */
  readonly folder: string;
  readonly run: string;
  readonly stage: string;
  readonly index: number;
  /** The pipeline's `taskBytes`, from which a machine learns how many it can run at a time. */
  readonly bytes: number;
}

export interface Runner {
  /** Settles when all the tasks are finished, one has failed for good, or the run is aborted. */
  run(
    indices: readonly number[],
    taskAt: (index: number) => Task,
    onDone: () => void,
  ): Promise<void>;
  /** Gives back the memory of idle workers on this machine. */
  rest(): Promise<void>;
  close(): Promise<void>;
}

/** How often a task is tried before it fails the run. */
export const ATTEMPTS = 3;

/** Lets a long loop in the submitter hear its signal and draw its progress. */
export function yieldToEventLoop(): Promise<void> {
  return new Promise((resolve) => setImmediate(resolve));
}
