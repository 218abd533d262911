// Runs tasks one at a time in the current process.
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { invalid, show } from "../core/errors.js";
import { openCpu } from "../engine/cpu.js";
import type { Engine } from "../engine/operations.js";
import { PROCESS_GATE } from "../node/confinement.js";
import { refuseOn } from "../node/file-source.js";
import { checkRoom } from "./budget.js";
import type { Backend } from "./options.js";
import type { Schedule, Task } from "./schedule.js";
import { scheduleOf } from "./schedules.js";
import { Scratch } from "./scratch.js";
import { parseState, STATE_FILE, VERSION } from "./state.js";

export interface TaskExecutorSettings {
  readonly backend: Backend;
  /** A worker process reads and writes no file outside this folder. */
  readonly root?: string;
}

interface OpenRun {
  readonly scratch: Scratch;
  readonly schedule: Schedule;
}

export class TaskExecutor {
  private opened?: Promise<Engine>;
  private current?: OpenRun;

  constructor(private readonly settings: TaskExecutorSettings) {}

  readonly engine = (): Promise<Engine> =>
    (this.opened ??=
      this.settings.backend === "gpu"
        ? import("../engine/gpu.js").then(({ openGpu }) => openGpu())
        : openCpu({ threads: 1 }));

  private async open({ folder, run }: Task): Promise<OpenRun> {
    if (this.current?.scratch.home === join(folder, run)) return this.current;
    const path = PROCESS_GATE(join(PROCESS_GATE(folder), STATE_FILE));
    const state = parseState(await readFile(path, "utf8").catch(refuseOn("read", path)), folder);
    if (state.run !== run || state.version !== VERSION)
      throw invalid(`${folder} now holds another run: submit it again`);
    const scratch = new Scratch(folder, run);
    return (this.current = { scratch, schedule: await scheduleOf(state, scratch) });
  }

  /** `room` is the memory that the task may use. */
  async perform(task: Task, room: number): Promise<void> {
    const { scratch, schedule } = await this.open(task);
    const stage = schedule.stages.find(({ name, gathers }) => name === task.stage && !gathers);
    if (!stage || task.index >= stage.tasks) {
      throw invalid(`the run in ${task.folder} has no task ${task.index} of ${show(task.stage)}`);
    }
    if (scratch.isDone(stage.name, task.index)) return;
    try {
      await stage.run(task.index, {
        engine: this.engine,
        room,
        reserve: async (what, bytes, remedy) => checkRoom(what, bytes, room, remedy),
      });
    } catch (error) {
      // The next attempt starts from a new device, and from what the files hold by then.
      await this.close();
      throw error;
    }
    scratch.markDone(stage.name, task.index);
  }

  async close(): Promise<void> {
    const { opened } = this;
    this.opened = this.current = undefined;
    (await opened?.catch(() => undefined))?.dispose();
  }
}
