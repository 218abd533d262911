// All chunked work follows a schedule: a sequence of stages, each made of tasks that can run in any
// order.
import type { Engine } from "../engine/operations.js";

/** What a task runs on. */
export interface TaskContext {
  engine(): Promise<Engine>;
  /** The memory that the task may use. */
  readonly room: number;
  /** For the long stages that run in the submitter. */
  readonly signal?: AbortSignal;
  /**
   * Declares the most memory that the task will use, and rejects if the budget does not allow it.
   */
  reserve(what: string, bytes: number, remedy: string): Promise<void>;
}

export interface Stage {
  readonly name: string;
  readonly tasks: number;
  /** The stage's expected time, relative to the other stages. */
  readonly weight: number;
  /** The stage reads the records of all earlier tasks, and so runs in the submitter. */
  readonly gathers?: boolean;
  /** The kinds of record that are of no more use once the stage is finished. */
  readonly frees?: readonly string[];
  /** Must write the same bytes each time, since it may run again. */
  run(index: number, context: TaskContext): Promise<void>;
}

export interface Schedule<Result = unknown> {
  readonly stages: readonly Stage[];
  /** The memory that one task is expected to need. */
  readonly taskBytes: number;
  /** The work takes less time than worker processes would take to start. */
  readonly isSmall: boolean;
  /** Completes the output, in the submitter. */
  finish(context: TaskContext): Promise<Result>;
}

/** Identifies a task. Nothing else is sent to a worker, since all data passes through files. */
export interface Task {
  /** The absolute path of the state file's folder. */
  readonly folder: string;
  readonly run: string;
  readonly stage: string;
  readonly index: number;
  /** The schedule's `taskBytes`, from which a machine learns how many it can run at a time. */
  readonly bytes: number;
}

export interface Runner {
  /** Settles when all the tasks are finished, one has failed for good, or the run is aborted. */
  run(
    indices: readonly number[],
    taskAt: (index: number) => Task,
    onDone: () => void,
  ): Promise<void>;
  /** Releases the memory of the idle workers on this machine. */
  rest(): Promise<void>;
  close(): Promise<void>;
}

/** How often a task is tried before it fails the run. */
export const ATTEMPTS = 3;

/** Lets a long loop in the submitter notice an abort and draw its progress. */
export function yieldToEventLoop(): Promise<void> {
  return new Promise((resolve) => setImmediate(resolve));
}
