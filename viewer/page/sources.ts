// The ways in which files arrive: dropped, picked, or served beside the page.
import { effect } from "@preact/signals-core";
import type { SampleName } from "../worker/reading.js";
import { byId, setText } from "./dom.js";
import { type Entry, groupEntries } from "./grouping.js";
import { unfoldWhatIsUsed } from "./panels/controls.js";
import { mayDiscardEdits } from "./state/edits.js";
import { openSet, undecided } from "./state/file-set.js";
import { file, open, opening, unread } from "./state/file.js";
import { loadPipeline } from "./state/pipeline-file.js";
import { busyWith, mishap } from "./state/work.js";
import { showNumber } from "./words.js";

async function accept(entries: Entry[]): Promise<void> {
  const [only] = entries.length === 1 ? entries : [];
  mishap.value = undefined;
  if (only?.parts.length === 1 && /\.json$/i.test(only.file.name))
    return loadPipeline(only.file).then(unfoldWhatIsUsed);
  const { name, members, together } = groupEntries(entries);
  if (members.length === 0 || members[0].files.length === 0)
    throw new Error("there is no image, volume or point cloud among these files");
  undecided.value = together && { set: { name, members }, together };
  if (together || !mayDiscardEdits()) return;
  await (members.length === 1 ? open(members[0]) : openSet({ name, members }));
}

async function entriesOf(entry: FileSystemEntry, above: string[] = []): Promise<Entry[]> {
  const parts = [...above, entry.name];
  if (entry.isFile) {
    const file = await new Promise<File>((...ends) => (entry as FileSystemFileEntry).file(...ends));
    return [{ file, parts }];
  }
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found: Promise<Entry[]>[] = [];
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((...ends) => reader.readEntries(...ends));
    if (batch.length === 0) return (await Promise.all(found)).flat();
    found.push(...batch.map((inner) => entriesOf(inner, parts)));
  }
}

async function droppedEntries({ items, files }: DataTransfer): Promise<Entry[]> {
  const dropped = [...items].flatMap((item) => item.webkitGetAsEntry() ?? []);
  if (!dropped.some(({ isDirectory }) => isDirectory))
    return [...files].map((file) => ({ file, parts: [file.name] }));
  return (await Promise.all(dropped.map((entry) => entriesOf(entry)))).flat();
}

/** Asks whether images are separate, time points or slices. */
function showQuestion(): void {
  effect(() => {
    const { members } = undecided.value?.set ?? {};
    byId("question").hidden = !members;
    setText("question-count", showNumber(members?.length ?? 0));
    if (members) byId("question").querySelector("button")!.focus();
  });
  const answers: Record<string, (asked: NonNullable<typeof undecided.value>) => Promise<void>> = {
    "as-separate": ({ set }) => openSet(set),
    "as-time": async ({ together }) => {
      await open(together, { axes: "tyx" });
      if (unread.peek()?.source === together) await open(together, { axes: "tzyx" });
    },
    "as-depth": ({ together }) => open(together),
  };
  for (const [id, answer] of Object.entries(answers)) {
    byId(id).onclick = () => {
      const asked = undecided.peek()!;
      undecided.value = undefined;
      if (mayDiscardEdits()) void busyWith(() => answer(asked));
    };
  }
}

async function fetchOk(url: string, name: string): Promise<Response> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`cannot read ${name}: check that it is still there`);
  return response;
}

/** The file or the folder that `vicinal view` was given, if any, unless the user is quicker. */
async function openServed(): Promise<void> {
  const listing = await fetchOk("input.json", "input.json");
  const served = (await listing.json()) as { path: string; files: string[]; isFolder?: boolean };
  const { path, isFolder } = served;
  const files: File[] = [];
  for (const [at, name] of served.files.entries()) {
    files.push(new File([await (await fetchOk(`input/${at}`, name)).blob()], name));
  }
  if (files.length === 0 || file.value || opening.value || undecided.value) return;
  const folder = path.replace(/[/\\]+$/, "");
  await (isFolder
    ? accept(files.map((file) => ({ file, parts: [folder, file.name] })))
    : open({ path, files }));
}

function acceptDrops(): void {
  const { classList } = document.body;
  addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    classList.add("dropping");
  });
  addEventListener("dragleave", () => classList.remove("dropping"));
  addEventListener("drop", (event) => {
    classList.remove("dropping");
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    const listing = droppedEntries(event.dataTransfer);
    void busyWith(async () => accept(await listing));
  });
}

export function acceptFiles(): void {
  acceptDrops();
  showQuestion();
  for (const picker of ["picker", "folder-picker", "pipeline-picker"].map(byId<HTMLInputElement>)) {
    picker.onchange = () => {
      const entries = [...picker.files!].map((file) => ({
        file,
        parts: (file.webkitRelativePath || file.name).split("/"),
      }));
      if (entries[0]) void busyWith(() => accept(entries));
      picker.value = "";
    };
  }
  for (const button of document.querySelectorAll<HTMLElement>("[data-pick]")) {
    button.onclick = () => byId(button.dataset.pick!).click();
  }
  for (const button of document.querySelectorAll<HTMLElement>("[data-sample]")) {
    button.onclick = () => open(button.dataset.sample as SampleName);
  }
  void busyWith(openServed);
}
