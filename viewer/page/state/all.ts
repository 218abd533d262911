// The job on all files of a set, or on all time points. It runs in workers of its own.
import { toJson } from "#internal/pipeline/option-text.js";
import { computed, effect, signal } from "@preact/signals-core";
import { proxy } from "comlink";
import { isPicture, TRACK_CONTROLS } from "../../job/controls.js";
import type { Job } from "../../job/commands.js";
import { jobOf, trackingJob } from "../../job/job.js";
import type { ChosenFiles, Finished } from "../../protocol.js";
import { allEdits, editsOf } from "./edits.js";
import { fileSet, subject } from "./file-set.js";
import { file, grid, type OpenFile, source, threads } from "./file.js";
import { secondFile } from "./second.js";
import { settings, texts, valueIn } from "./settings.js";
import { InputError } from "./typed.js";
import { mishap } from "./work.js";
import { startWorker } from "./worker.js";

/** More workers than these gain little, and each costs memory. */
const MOST_LANES = 4;
/** From this many pixels or points on, one file keeps all cores busy. */
const LARGE_INPUT = 2 ** 24;

export const hasTimePoints = computed(
  () =>
    !fileSet.value && (grid.value?.facts.frames ?? 1) > 1 && texts.value.foreground !== "labels",
);

/** As JSON, so that showing another file or time point leaves it the same. */
const described = computed((): string | InputError | undefined => {
  const [{ facts } = {}, given] = [file.value, settings.value];
  if (!facts || !given) return undefined;
  const [shared, { level }] = [{ ...given, edits: undefined }, facts.reading];
  if (fileSet.value) {
    // Pictures in grey and in colour lie in one folder, and both have a brightness.
    const channel = facts.reading.channel ?? (isPicture(facts.format) ? "gray" : undefined);
    return toJson({
      job: jobOf(shared, { ...facts, reading: { ...facts.reading, channel } }),
      level,
    });
  }
  if (facts.kind !== "grid" || !hasTimePoints.value) return undefined;
  try {
    const maxDistance = valueIn(texts.value, "maxDistance", TRACK_CONTROLS.maxDistance);
    return toJson({ job: trackingJob(shared, facts, { maxDistance }), level });
  } catch (error) {
    if (error instanceof InputError) return error;
    throw error;
  }
});

export const trackingError = computed(() =>
  described.value instanceof InputError ? described.value : undefined,
);

export const plan = computed(() =>
  typeof described.value === "string"
    ? (JSON.parse(described.value) as { job: Job; level?: string })
    : undefined,
);

export const inputs = computed(
  () => fileSet.value?.members ?? (source.value ? [source.value] : []),
);

/** Each input's corrections, as JSON. */
function correctionsOf(input: ChosenFiles): string {
  const { frame } = file.value!.facts.reading;
  return toJson(fileSet.value ? editsOf(input, frame) : (allEdits.value.get(input) ?? []));
}

export type Answer = Partial<Finished> & { error?: string };

/** It starts empty for each job. A file that is corrected afterwards is run again, and no other. */
const answers = computed(() => {
  void [plan.value, subject.value, secondFile.value];
  return new Map<ChosenFiles, Answer & { corrections: string }>();
});
const answersGiven = signal(0);

/** What the settings and corrections, as they are now, have made of an input. */
export function answerFor(input: ChosenFiles): Answer | undefined {
  void answersGiven.value;
  const answer = answers.value.get(input);
  return answer && answer.corrections === correctionsOf(input) ? answer : undefined;
}

/** The run that is under way, with the counts of the time points so far. */
export const running = signal<{ counts: number[]; cancel(): void }>();

function laneCount({ facts }: OpenFile, files: number): number {
  const size = facts.kind === "grid" ? facts.shape.reduce((all, side) => all * side) : facts.size;
  const cores = threads ?? navigator.hardwareConcurrency;
  return size >= LARGE_INPUT ? 1 : Math.min(MOST_LANES, files, cores);
}

export function runAll(): Promise<void> {
  const [shown, { job, level }, given] = [file.peek()!, plan.peek()!, answers.peek()];
  const waiting = inputs.peek().filter((input) => !answerFor(input));
  const workers = Array.from({ length: laneCount(shown, waiting.length) }, startWorker);
  const { backend } = shown.facts.engine;
  const share = Math.ceil((threads ?? navigator.hardwareConcurrency) / workers.length);
  const cancel = (): void => {
    for (const { stop } of workers) stop();
    if (running.peek()?.cancel === cancel) running.value = undefined;
  };
  const onFrame = proxy((count: number) => {
    const now = running.peek();
    if (now?.cancel === cancel) running.value = { counts: [...now.counts, count], cancel };
  });
  running.value = { counts: [], cancel };

  const work = async ({ calls, until }: (typeof workers)[number]): Promise<void> => {
    const lane = await until(() => calls.openLane({ backend, threads: share }));
    if (!lane) return;
    await until(() =>
      lane.check(
        job,
        inputs.peek().map(({ path }) => path),
      ),
    );
    for (let input; running.peek()?.cancel === cancel && (input = waiting.shift());) {
      const [own, corrections] = [input, correctionsOf(input)];
      const corrected = { ...job, edits: JSON.parse(corrections) as Job["edits"] };
      const answer = await until(() =>
        lane.run(
          corrected,
          own,
          { level, second: secondFile.peek() },
          fileSet.peek() ? undefined : onFrame,
        ),
      ).catch(({ message }: Error) => ({ error: message }));
      if (!answer) return;
      given.set(own, { ...answer, corrections });
      answersGiven.value++;
    }
  };
  return Promise.all(workers.map(work))
    .catch((error: Error) => (mishap.value = error))
    .then(cancel);
}

// A run belongs to its settings and its files.
effect(() => {
  void answers.value;
  running.peek()?.cancel();
});

/** The moves of the tracked objects. */
export const moves = computed(() =>
  hasTimePoints.value ? answerFor(source.value!)?.tracks?.moves : undefined,
);
