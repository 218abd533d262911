// The list of a set's files or of a file's time points, each with its count, and the run on all of them.
import { baseName } from "#internal/io/binary/source.js";
import { counted } from "#internal/pipeline/text.js";
import { computed, effect, untracked } from "@preact/signals-core";
import { pipelineOf } from "../../job/commands.js";
import type { ChosenFiles } from "../../protocol.js";
import { nameFor } from "../command.js";
import { byId, create, setText } from "../dom.js";
import { type Answer, answerFor, hasTimePoints, inputs, plan } from "../state/all.js";
import { runAll, running, trackingError } from "../state/all.js";
import { fileSet, showMember, subject } from "../state/file-set.js";
import { file, grid, open, opening, readingOf, source } from "../state/file.js";
import { showNumber } from "../words.js";
import { downloadButton } from "./download.js";

interface Line {
  title: string;
  show(): Promise<void>;
  isOnShow(): boolean;
  count(): number | undefined;
  /** Why it has no count, or what the job has to say about it. */
  answer?(): Answer | undefined;
}

function lineForFile(member: ChosenFiles): Line {
  return {
    title: baseName(member.path),
    show: () => showMember(member),
    isOnShow: () => source.value === member,
    count: () => answerFor(member)?.counts?.[0],
    answer: () => answerFor(member),
  };
}

function lineForFrame(frame: number): Line {
  return {
    title: `Time point ${frame}`,
    show: () => open(source.peek()!, { ...readingOf(file.peek()!), frame }),
    isOnShow: () => file.value?.facts.reading.frame === frame,
    count: () => (running.value ?? answerFor(source.value!))?.counts?.[frame],
  };
}

const frameCount = computed(() => (hasTimePoints.value ? grid.value!.facts.frames! : 0));

const lines = computed(
  () =>
    (void subject.value, fileSet.value?.members.map(lineForFile)) ??
    Array.from({ length: frameCount.value }, (_, frame) => lineForFrame(frame)),
);

const answers = computed(() => (lines.value[0] ? inputs.value.map(answerFor) : []));
const isFinished = computed(() => answers.value.length > 0 && answers.value.every(Boolean));

function showList(): (() => void) | undefined {
  const all = lines.value;
  const buttons = all.map((line) =>
    create("button", { onclick: () => line.show() }, create("span", {}, line.title), create("b")),
  );
  const list = document.createDocumentFragment();
  for (const button of buttons) list.append(create("li", {}, button));
  byId("members").replaceChildren(list);
  return untracked(() =>
    effect(() => {
      if (lines.value !== all) return;
      all.forEach((line, at) => {
        const [button, count, { error, notes = [] } = {}] = [
          buttons[at],
          line.count(),
          line.answer?.(),
        ];
        const shown = error
          ? "failed"
          : count === undefined
            ? ""
            : showNumber(count) + (notes[0] ? "*" : "");
        if (button.lastChild!.textContent !== shown) button.lastChild!.textContent = shown;
        button.title = error ?? notes.join("\n");
        button.ariaCurrent = String(line.isOnShow());
      });
    }),
  );
}

/** What has been found so far, and then what has gone wrong. */
function summary(): [string, string] {
  const given = answers.value.filter((answer) => !!answer);
  const failed = given.filter(({ error }) => error);
  if (!fileSet.value) {
    const { tracks, error } = given[0] ?? {};
    return [
      tracks ? counted(tracks.count, "track") : "",
      trackingError.value?.message ?? error ?? "",
    ];
  }
  const total = given.reduce((sum, { counts = [0] }) => sum + counts[0], 0);
  const found = `${counted(total, grid.value ? "object" : "cluster")} in ${counted(given.length - failed.length, "file")}`;
  const hasNotes = given.some(({ notes }) => notes?.[0]);
  return [
    given[0] ? `${found}${hasNotes ? ". Point at a * for its note." : ""}` : "",
    failed[0]
      ? `${counted(failed.length, "file")} failed, and the table lacks ${failed[1] ? "them" : "it"}: ${failed[0].error}`
      : "",
  ];
}

function downloads(): HTMLButtonElement[] {
  const written = isFinished.value
    ? answers.value.flatMap((answer) => [...(answer!.files ?? [])])
    : [];
  if (!written[0]) return [];
  const { job } = plan.value!;
  const stem = fileSet.value?.name ?? source.value!.path;
  const [{ name, flags }, ...others] = job.commands;
  const tableName = nameFor(flags.table as string, stem);
  const isTable = ([path]: [string, Blob]): boolean =>
    path.endsWith((flags.table as string).slice("{name}".length));
  const { ask } = file.value!;
  const table = (): Promise<Blob | undefined> =>
    ask((session) =>
      session.joinTables(
        tableName,
        written.filter(isTable).map(([, contents]) => contents),
      ),
    );
  const shared = {
    commands: [{ name, flags: { ...flags, table: tableName } }, ...others],
  };
  const archive = async (): Promise<Blob | undefined> => {
    const files = new Map(written.filter((one) => !isTable(one)));
    files.set(tableName, (await table())!);
    files.set(
      nameFor("{name}-pipeline.json", stem),
      new Blob([pipelineOf(fileSet.value ? shared : job)]),
    );
    return ask((session) => session.zipFiles(files));
  };
  return [
    downloadButton("save-all-table", "One table", tableName, table),
    downloadButton("save-all", "ZIP", nameFor("{name}-results.zip", stem), archive),
  ];
}

export function showAll(): void {
  const [button, progress] = [
    byId<HTMLButtonElement>("run-all"),
    byId<HTMLProgressElement>("all-progress"),
  ];
  effect(showList);
  effect(() => {
    const { length } = lines.value;
    byId("all").hidden = length === 0;
    byId("tracking").hidden = !!fileSet.value;
    setText("all-title", counted(length, fileSet.value ? "file" : "time point"));
    button.textContent = running.value ? "Cancel" : fileSet.value ? "Run on all" : "Track";
    button.hidden = isFinished.value;
    button.disabled = !running.value && (!plan.value || !!opening.value);
    progress.hidden = !running.value;
    progress.max = length || 1;
    progress.value = fileSet.value
      ? answers.value.filter(Boolean).length
      : (running.value?.counts.length ?? 0);
    const [found, fault] = length > 0 ? summary() : ["", ""];
    setText("all-found", found);
    setText("all-fault", fault);
  });
  effect(() => {
    byId("all-downloads").replaceChildren(...(isFinished.value ? downloads() : []));
  });
  button.onclick = () => (running.value ? running.value.cancel() : runAll());
  // A time series is opened to look at one time point more often than to follow its objects.
  subject.subscribe(() => (byId<HTMLDetailsElement>("all").open = !!fileSet.peek()));
}
