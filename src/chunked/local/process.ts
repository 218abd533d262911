// The script of a worker process, which exits when its channel to the parent closes.
import { type SerializedError, serializeError } from "../../core/serialized-error.js";
import { confineProcess } from "../../node/confinement.js";
import { TaskExecutor, type TaskExecutorSettings } from "../executor.js";
import type { Task } from "../schedule.js";

export interface TaskRequest {
  readonly task: Task;
  readonly room: number;
}

export interface Reply {
  readonly failure?: SerializedError;
}

const settings = JSON.parse(process.argv[2]) as TaskExecutorSettings;
if (settings.root !== undefined) confineProcess(settings.root);
const executor = new TaskExecutor(settings);

async function answer({ task, room }: TaskRequest): Promise<void> {
  const reply: Reply = await executor.perform(task, room).then(
    () => ({}),
    (error) => ({ failure: serializeError(error) }),
  );
  process.send!(reply, undefined, undefined, () => {});
}

process.on("message", (request: TaskRequest) => void answer(request));
process.on("disconnect", () => process.exit());
// Ctrl-C is sent to the whole process group, but only the parent decides what happens to the tasks.
process.on("SIGINT", () => {});
