// The downloads, and the commands and the pipeline file that make the same files.
import { computed, effect } from "@preact/signals-core";
import { chainOf, type Download, jobOf } from "../../job/job.js";
import { asArgument, commandLine, nameFor } from "../command.js";
import { byId, create, save, setText } from "../dom.js";
import { source } from "../state/file.js";
import { isCurrent, result } from "../state/result.js";
import { busyWith } from "../state/work.js";

const PIPELINE = { id: "save-pipeline", title: "Pipeline", path: "{name}-pipeline.json" };

const job = computed(() => result.value && jobOf(result.value.settings, result.value.file.facts));

const lines = computed(() =>
  (job.value?.commands ?? []).map((command) => commandLine(command, source.value!.path)),
);

function buttonFor(
  { id, title, path }: Download,
  make: () => Blob | Promise<Blob | undefined>,
): HTMLButtonElement {
  const name = nameFor(path, source.value!.path);
  const onclick = (): Promise<void> =>
    busyWith(async () => {
      const contents = await make();
      if (contents) save(name, contents);
    });
  return create("button", { id, onclick, title: `Download ${name}` }, title);
}

function buttons(): HTMLButtonElement[] {
  const { path = "", files = [], isSample } = source.value ?? {};
  const sample = isSample
    ? [buttonFor({ id: "save-sample", title: "Sample", path }, () => files[0])]
    : [];
  const [shown, { ask } = {}] = [job.value, result.value?.file];
  if (!shown || !ask) return sample;
  const results = shown.downloads.map((download) =>
    buttonFor(download, () => ask((session) => session.download(download, asArgument(path)))),
  );
  return [...results, buttonFor(PIPELINE, () => new Blob([chainOf(shown).toText()])), ...sample];
}

export function showFooter(): void {
  effect(() => {
    byId("command").replaceChildren(...lines.value.map((line) => create("code", {}, line)));
    byId("downloads").replaceChildren(...buttons());
    setText("copy", "Copy");
  });
  effect(() => void (byId<HTMLFieldSetElement>("handing").disabled = !isCurrent.value));
  byId("copy").onclick = () =>
    busyWith(async () => {
      await navigator.clipboard.writeText(lines.value.join("\n"));
      setText("copy", "Copied");
    });
}
