// The result of the settings. All that shows a result follows `result`, and nothing else.
import { computed, effect, signal } from "@preact/signals-core";
import type { Refusal, Run, Settings, TableFacts } from "../../protocol.js";
import { undoEdit } from "./edits.js";
import { file, type OpenFile, opening, retreat } from "./file.js";
import { settings } from "./settings.js";
import { busyWith, mishap } from "./work.js";

interface Request {
  file: OpenFile;
  settings: Settings;
}

export interface Result extends Request {
  run: Run;
}

const request = computed((): Request | undefined =>
  file.value && settings.value ? { file: file.value, settings: settings.value } : undefined,
);

const latest = signal<Result>();
const tabulated = signal<{ of: Result; table: TableFacts }>();
const failure = signal<{ of: Request; refusal: Refusal }>();

/** Why the settings give no result. */
export const refusal = computed(() =>
  failure.value && failure.value.of === request.value ? failure.value.refusal : undefined,
);

/** It may be that of earlier settings while the work goes on, so that a drag shows its progress. */
export const result = computed(() =>
  latest.value?.file === request.value?.file ? latest.value : undefined,
);

/** The worker's table, which comes a moment after the result. */
export const table = computed(() => {
  const given = tabulated.value;
  return given && given.of.file === result.value?.file
    ? { ...given.table, ...given.of }
    : undefined;
});

/** The result and its table are those of the settings as they are now, and no other file is on its way. */
export const isCurrent = computed(
  () => table.value !== undefined && table.value.settings === settings.value && !opening.value,
);

async function run(asked: Request): Promise<void> {
  const { file: open, settings: given } = asked;
  try {
    const run = await open.ask((session) => session.update(given));
    if (!run || request.peek()?.file !== open) return;
    if (run.isCutInVain && request.peek() === asked) {
      mishap.value = new Error("this line does not part the object: draw it from edge to edge");
      return undoEdit();
    }
    const done = (latest.value = { ...asked, run });
    if (request.peek() !== asked) return;
    const table = await open.ask((session) => session.tabulate());
    if (table) tabulated.value = { of: done, table };
  } catch (error) {
    if (request.peek() !== asked) return;
    const refusal = error as Refusal;
    if (refusal.isAboutEngine && open.facts.engine.backend === "gpu") retreat(refusal.message);
    else failure.value = { of: asked, refusal };
    latest.value = tabulated.value = undefined;
  }
}

effect(() => {
  const asked = request.value;
  if (asked) void busyWith(() => run(asked));
  else latest.value = tabulated.value = undefined;
});
