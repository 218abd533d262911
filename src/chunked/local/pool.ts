// Worker processes, started when first needed. Unlike threads they can each open a GPU, and one
// that runs out of memory takes only its own task with it.
import { type ChildProcess, fork } from "node:child_process";
import { fileURLToPath } from "node:url";
import { type SerializedError, serializeError } from "../../core/serialized-error.js";
import type { TaskExecutorSettings } from "../executor.js";
import type { TaskRequest, Reply } from "./process.js";

const SCRIPT = fileURLToPath(new URL("process.js", import.meta.url));

export class ProcessPool {
  private readonly all = new Set<ChildProcess>();
  private idle: ChildProcess[] = [];

  constructor(private readonly settings: TaskExecutorSettings) {}

  private start(): ChildProcess {
    const child = fork(SCRIPT, [JSON.stringify(this.settings)], {
      execArgv: [],
      stdio: ["ignore", "ignore", "inherit", "ipc"],
    });
    const forget = (): void => {
      this.all.delete(child);
      this.idle = this.idle.filter((other) => other !== child);
    };
    this.all.add(child.on("exit", forget).on("error", forget));
    return child;
  }

  /** Resolves to the error if the task fails. The caller limits how many run at a time. */
  perform(request: TaskRequest): Promise<SerializedError | undefined> {
    const child = this.idle.pop() ?? this.start();
    return new Promise((resolve) => {
      const settle = (failure: SerializedError | undefined): void => {
        child.off("message", onReply).off("exit", onExit).off("error", onError);
        resolve(failure);
      };
      const onReply = ({ failure }: Reply): void => {
        this.idle.push(child);
        settle(failure);
      };
      const onExit = (status: number | null, signal: string | null): void =>
        settle(
          serializeError(
            `its process ended with ${signal ?? `status ${status}`}: if memory ran out, lower the memory budget`,
          ),
        );
      const onError = ({ message }: Error): void =>
        settle(serializeError(`its process is lost (${message})`));
      child.on("message", onReply).on("exit", onExit).on("error", onError).send(request);
    });
  }

  /**
   * Kills all processes. An interrupted task leaves no file that a later one could take for
   * complete.
   */
  async stop(): Promise<void> {
    const children = [...this.all];
    const ends = children.map(
      (child) => new Promise((end) => child.on("exit", end).on("error", end)),
    );
    this.idle = [];
    for (const child of children) child.kill("SIGKILL");
    await Promise.all(ends);
  }
}
