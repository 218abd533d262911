// A worker process. It lives as long as its channel to the parent.
import { type SerializedError, serializeError } from "../../core/serialized-error.js";
import { TaskExecutor } from "../executor.js";
import type { Task } from "../pipeline.js";

export interface Order {
  readonly task: Task;
  readonly room: number;
}

export interface Reply {
  readonly failure?: SerializedError;
}

const executor = new TaskExecutor(JSON.parse(process.argv[2]));

process.on("message", async ({ task, room }: Order) => {
  const reply: Reply = await executor.perform(task, room).then(
    () => ({}),
    (error) => ({ failure: serializeError(error) }),
  );
  process.send!(reply, undefined, undefined, () => {});
});
process.on("disconnect", () => process.exit());
// Ctrl-C reaches the whole group, and the parent decides what becomes of the tasks.
process.on("SIGINT", () => {});
