// The downloads, and the commands and the pipeline file that make the same files.
import { computed, effect, signal } from "@preact/signals-core";
import { type Download, pipelineOf } from "../../job/commands.js";
import { inputPath, jobOf, type Subset } from "../../job/job.js";
import { asArgument, commandLine, nameFor } from "../command.js";
import { byId, create, offer, setText } from "../dom.js";
import { source } from "../state/file.js";
import { isCurrent, result } from "../state/result.js";
import { selected } from "../state/selection.js";
import { busyWith } from "../state/work.js";
import { downloadButton } from "./download.js";

const PIPELINE = { id: "save-pipeline", title: "Pipeline", path: "{name}-pipeline.json" };

const wantedSubset = signal("all");

const subset = computed((): Subset =>
  wantedSubset.value === "selected" ? selected.value || "all" : (wantedSubset.value as Subset),
);

const job = computed(
  () => result.value && jobOf(result.value.settings, result.value.file.facts, subset.value),
);

function showSubset(): void {
  const menu = byId<HTMLSelectElement>("subset");
  effect(() => {
    const cluster = selected.value ? [["selected", `Cluster ${selected.value}`]] : [];
    offer(menu, [["all", "All points"], ["clustered", "Clustered points"], ...cluster]);
    menu.value = typeof subset.value === "number" ? "selected" : subset.value;
  });
  menu.onchange = () => (wantedSubset.value = menu.value);
}

const lines = computed(() =>
  (job.value?.commands ?? []).map((command) =>
    commandLine(command, source.value!.path, result.value!.file.facts.reading),
  ),
);

function buttonFor(
  { id, title, path }: Download,
  make: Parameters<typeof downloadButton>[3],
): HTMLButtonElement {
  return downloadButton(id, title, nameFor(path, source.value!.path), make);
}

function buttons(): HTMLButtonElement[] {
  const { path = "", files = [], isSample } = source.value ?? {};
  const sample = isSample
    ? [buttonFor({ id: "save-sample", title: "Sample", path }, () => files[0])]
    : [];
  const [shown, { ask, facts } = {}] = [job.value, result.value?.file];
  if (!shown || !ask || !facts) return sample;
  const input = asArgument(inputPath(path, facts.reading));
  const results = shown.downloads.map((download) =>
    buttonFor(download, () => ask((session) => session.download(download, input))),
  );
  return [...results, buttonFor(PIPELINE, () => new Blob([pipelineOf(shown)])), ...sample];
}

export function showFooter(): void {
  showSubset();
  effect(() => {
    byId("command").replaceChildren(...lines.value.map((line) => create("code", {}, line)));
    byId("downloads").replaceChildren(...buttons());
    setText("copy", "Copy");
    byId("not-repeated").hidden = !job.value?.edits;
  });
  effect(() => void (byId<HTMLFieldSetElement>("handing").disabled = !isCurrent.value));
  byId("copy").onclick = () =>
    busyWith(async () => {
      await navigator.clipboard.writeText(lines.value.join("\n"));
      setText("copy", "Copied");
    });
}
