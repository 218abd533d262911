// The file's name, the engine, the theme, and the message about what went wrong.
import { counted } from "#internal/pipeline/text.js";
import { effect } from "@preact/signals-core";
import type { CloudFacts, EngineChoice, GridFacts } from "../../protocol.js";
import { byId, setText } from "../dom.js";
import { partOf } from "../nouns.js";
import { backend, closeAll, file, opening, switchEngine, unread } from "../state/file.js";
import { mayDiscardEdits } from "../state/edits.js";
import { storage } from "../state/storage.js";
import { jobsUnderWay, mishap } from "../state/work.js";
import { showNumber } from "../words.js";

function summaryOf(facts: GridFacts | CloudFacts): string {
  if (facts.kind === "cloud") return counted(facts.size, "point");
  const { shape, spacing, unit = "" } = facts;
  const cell = spacing && ` · ${partOf(facts)}s of ${spacing.map(showNumber).join(" × ")} ${unit}`;
  return `${shape.join(" × ")}${cell ?? ""}`;
}

async function showEngine(): Promise<void> {
  const menu = byId<HTMLSelectElement>("backend");
  effect(() => {
    menu.value = (!opening.value && file.value?.facts.engine.backend) || backend.value;
  });
  menu.onchange = () => switchEngine(menu.value as EngineChoice["backend"]);
  if (await navigator.gpu?.requestAdapter()) return;
  Object.assign(menu.options[0], { disabled: true, title: "This browser has no WebGPU" });
  backend.value = "cpu";
}

function showTheme(): void {
  const { style } = document.documentElement;
  style.colorScheme = storage()?.getItem("theme") ?? "";
  byId("theme").onclick = () => {
    const preferred = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    style.colorScheme = (style.colorScheme || preferred) === "dark" ? "light" : "dark";
    storage()?.setItem("theme", style.colorScheme);
  };
}

export function showHeader(): void {
  effect(() => {
    const { source, facts } = file.value ?? {};
    document.body.dataset.kind = facts?.kind ?? "none";
    document.title = source ? `${source.path} · vicinal` : "vicinal";
    const next = opening.value;
    setText("name", next?.name ?? source?.path ?? "");
    setText("facts", next ? "is being opened…" : facts ? summaryOf(facts) : "");
  });
  effect(() => void (document.body.ariaBusy = String(jobsUnderWay.value > 0)));
  effect(() => {
    byId("error").hidden = !mishap.value;
    byId("error").firstElementChild!.textContent = mishap.value?.message ?? "";
  });
  byId("dismiss").onclick = () => (mishap.value = unread.value = undefined);
  byId("home").onclick = () => mayDiscardEdits() && closeAll();
  void showEngine();
  showTheme();
}
