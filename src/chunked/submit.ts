// A run from start to end: begins or resumes it, works through its stages, and publishes the output.
import { randomBytes } from "node:crypto";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative } from "node:path";
import { invalid, isVicinalError } from "../core/errors.js";
import { liesIn, truePath } from "../node/confinement.js";
import { makeTemporaryFolder, removeAtOnce } from "../node/drafts.js";
import { flushFolder, renamePatiently } from "../node/durable.js";
import { refuseOn } from "../node/file-source.js";
import { removeTree } from "../node/owners.js";
import { writeWhole } from "../node/whole-file.js";
import { checkReplaceable } from "../node/whole-folder.js";
import { checkRoom, spareRoom, taskRoom } from "./budget.js";
import { claimFolder } from "../node/claim.js";
import { removeStaleStores } from "./filter-stores.js";
import { localRunner } from "./local/runner.js";
import type { Settings } from "./options.js";
import type { Schedule, Runner, TaskContext } from "./schedule.js";
import { scheduleOf } from "./schedules.js";
import { Scratch } from "./scratch.js";
import {
  type Call,
  differences,
  fingerprintOf,
  parseState,
  type State,
  STATE_FILE,
  toJson,
  VERSION,
} from "./state.js";

/** What a call asks for. */
export interface Submission<Result = unknown> {
  readonly call: Call;
  /** The files and folders that are read. */
  readonly inputs: readonly string[];
  /** `pathTo` gives the name of an input for the state file. */
  request(pathTo: (input: string) => string): object;
  layout(): object;
  /** What a worker's root must hold beside the run's folder. By default that is the inputs. */
  readonly places?: readonly string[];
  /** Is given the result while the run's records still exist. */
  collect?(result: Result): Promise<void>;
}

function folderFor({ output, scratch }: Settings, inputs: readonly string[]): string {
  if (output !== undefined) checkReplaceable(output, inputs);
  const named = output === undefined ? scratch : `${truePath(output)}.partial`;
  if (named === undefined) return truePath(makeTemporaryFolder(tmpdir()));
  if (inputs.some((input) => liesIn(named, input) || liesIn(input, named))) {
    throw invalid(`${named} overlaps the input, which is never changed: choose another name`);
  }
  return truePath(named);
}

/** A run that bad input has ended leaves this file, and then gives way to a corrected one. */
const FAILED_FILE = "failed";

function resumed(
  folder: string,
  state: State,
  asked: Pick<State, "call" | "request" | "fingerprint">,
): State | undefined {
  const hasFailed = fs.existsSync(join(folder, FAILED_FILE));
  fs.rmSync(join(folder, FAILED_FILE), { force: true });
  const changes = differences(
    { call: state.call, ...state.request },
    { call: asked.call, ...asked.request },
  );
  if (changes.length === 0 && state.fingerprint === asked.fingerprint) return state;
  if (hasFailed) return undefined;
  throw invalid(
    changes.length > 0
      ? `the unfinished run in ${folder} differs in ${changes.join(", ")}: ` +
          "resume it as it was begun, or delete the folder to start again"
      : `the input has changed since the run in ${folder} began: delete the folder to start again`,
  );
}

/** `claim` is called once the folder exists, and before anything in it is read or written. */
async function stateIn(
  folder: string,
  submission: Submission,
  { notify }: Settings,
  claim: () => void,
): Promise<State> {
  const { call, inputs } = submission;
  const request = submission.request((input) => relative(folder, truePath(input)));
  const asked = { call, fingerprint: fingerprintOf(inputs), request };
  const hasState = (): boolean => fs.existsSync(join(folder, STATE_FILE));
  // The layout is computed first, so that an error in it leaves no folder behind.
  const layout = hasState() ? undefined : submission.layout();
  if (layout) {
    await fs.promises.access(dirname(folder), fs.constants.W_OK).catch(refuseOn("write", folder));
    await fs.promises.mkdir(folder, { recursive: true }).catch(refuseOn("write", folder));
  }
  claim();
  const stored = hasState()
    ? parseState(fs.readFileSync(join(folder, STATE_FILE), "utf8"), folder)
    : undefined;
  const same = stored?.version === VERSION && resumed(folder, stored, asked);
  if (same) return same;
  const state: State = {
    version: VERSION,
    run: randomBytes(8).toString("hex"),
    ...asked,
    layout: layout ?? submission.layout(),
  };
  // The folder is deleted in the end, so it must hold nothing but claims and drafts.
  if (!stored && fs.readdirSync(folder).some((name) => !name.startsWith(".vicinal-"))) {
    throw invalid(`${folder} holds something other than an unfinished run: move it away`);
  }
  await writeWhole(join(folder, STATE_FILE), [Buffer.from(`${toJson(state, 2)}\n`)]);
  if (stored) {
    if (stored.version < VERSION)
      notify(`starting again: an earlier release began the unfinished run in ${folder}`);
    removeTree(join(folder, stored.run));
  }
  return state;
}

async function runStages(
  state: State,
  scratch: Scratch,
  schedule: Schedule,
  runner: Runner,
  settings: Settings,
): Promise<unknown> {
  const { stages, taskBytes: bytes } = schedule;
  const { signal, onProgress, notify } = settings;
  const spare = spareRoom(settings, bytes);
  const context: TaskContext = {
    engine: () => Promise.reject(new Error("the submitter has no engine")),
    room: taskRoom(settings, 1),
    signal,
    async reserve(what, needed, remedy) {
      signal?.throwIfAborted();
      checkRoom(what, needed, context.room, remedy);
      if (needed > spare) await runner.rest();
    },
  };
  const open = stages.map(({ name, tasks }) => scratch.unfinished(name, tasks));
  const left = open.map(({ length }) => length);
  const sum = (values: number[]): number => values.reduce((a, b) => a + b, 0);
  const report = (): void => {
    const undone = sum(stages.map(({ weight, tasks }, at) => (weight * left[at]) / (tasks || 1)));
    onProgress?.(0.99 * (1 - undone / sum(stages.map(({ weight }) => weight))));
  };
  const total = sum(stages.map(({ tasks }) => tasks));
  if (sum(left) < total) notify(`resuming: ${total - sum(left)} of ${total} tasks are finished`);
  report();
  for (const [at, stage] of stages.entries()) {
    signal?.throwIfAborted();
    const onDone = (): void => (left[at]--, report());
    if (!stage.gathers) {
      const task = {
        folder: scratch.folder,
        run: state.run,
        stage: stage.name,
        bytes,
      };
      await runner.run(open[at], (index) => ({ ...task, index }), onDone);
    } else if (left[at] > 0) {
      await stage.run(0, context);
      scratch.markDone(stage.name, 0);
      onDone();
    }
    scratch.flushMarks(stage.name);
    stage.frees?.forEach((kind) => scratch.discard(kind));
  }
  signal?.throwIfAborted();
  return schedule.finish(context);
}

function publish(scratch: Scratch, output: string, inputs: readonly string[]): void {
  checkReplaceable(output, inputs);
  scratch.discard("replaced");
  scratch.markDone("publish", 0);
  scratch.flushMarks("publish");
  const target = truePath(output);
  if (fs.existsSync(target)) renamePatiently(target, join(scratch.home, "replaced"));
  renamePatiently(join(scratch.home, "result"), target);
  flushFolder(dirname(target));
}

export async function submit<Result>(
  submission: Submission<Result>,
  settings: Settings,
): Promise<Result> {
  const { output, queue } = settings;
  const { inputs, places = inputs } = submission;
  const queued =
    queue && (await (await import("./queue/runner.js")).queueRunner(queue, settings, places));
  let [runner, folder, scratch]: [Runner?, string?, Scratch?] = [queued];
  let release: (() => void) | undefined;
  try {
    folder = folderFor(settings, inputs);
    const state = await stateIn(
      folder,
      submission,
      settings,
      () => (release = claimFolder(folder!)),
    );
    scratch = new Scratch(folder, state.run);
    // Without this, a run that was cut off just after its output moved would publish an empty one.
    if (scratch.isDone("publish", 0) && !fs.existsSync(join(scratch.home, "result"))) {
      removeAtOnce(folder);
      return await submit(submission, settings);
    }
    fs.mkdirSync(scratch.home, { recursive: true });
    [folder, dirname(folder)].forEach(flushFolder);
    const schedule = await scheduleOf(state, scratch);
    runner ??= localRunner(settings, schedule);
    const result = await runStages(state, scratch, schedule, runner, settings);
    if (fingerprintOf(inputs) !== state.fingerprint) {
      throw invalid(`the input changed during the run: delete ${folder} and start again`);
    }
    await submission.collect?.(result as Result);
    if (output !== undefined) publish(scratch, output, inputs);
    removeAtOnce(folder);
    const beside = output ?? settings.scratch;
    if (beside !== undefined) removeStaleStores(beside, inputs);
    settings.onProgress?.(1);
    return result as Result;
  } catch (error) {
    const isBadInput =
      isVicinalError(error) && ["invalid-input", "corrupt-file"].includes(error.code);
    // A folder that cannot be written must not hide the first error.
    if (scratch && isBadInput)
      await fs.promises.writeFile(join(folder!, FAILED_FILE), "").catch(() => {});
    throw error;
  } finally {
    await runner?.close();
    release?.();
    const isTemporary = (output ?? settings.scratch) === undefined;
    if (isTemporary && folder) removeTree(folder);
  }
}
