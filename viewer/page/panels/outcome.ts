// The count, the time that it took, and the notes.
import { counted } from "#internal/pipeline/text.js";
import { effect } from "@preact/signals-core";
import { byId, create, setText } from "../dom.js";
import { nounsOf } from "../nouns.js";
import { file, retreated } from "../state/file.js";
import { isCurrent, refusal, result } from "../state/result.js";
import { inputError } from "../state/settings.js";
import { plural, showNumber } from "../words.js";

export function showOutcome(): void {
  effect(() => {
    const { run } = result.value ?? {};
    const isRefused = !!(inputError.value ?? refusal.value);
    setText("count", run ? showNumber(run.count) : isRefused ? "–" : "…");
    setText("noun", run ? plural(run.count, nounsOf(result.value!).noun) : "");
    setText("time", run ? `${run.milliseconds.toFixed(run.milliseconds < 10 ? 1 : 0)} ms` : "");
    const notes = [...(file.value?.facts.notes ?? []), ...(run?.notes ?? [])];
    if (retreated.value) notes.push(`the CPU has taken over from the GPU: ${retreated.value}`);
    byId("notes").replaceChildren(...notes.map((note) => create("li", {}, note)));
    document.body.classList.toggle("behind", !!run && !isCurrent.value);
  });
  effect(() => {
    const engine = file.value?.facts.engine;
    if (!engine) return;
    const detail = engine.backend === "cpu" ? counted(engine.threads, "thread") : engine.name;
    setText("engine", `${engine.backend.toUpperCase()}, ${detail}`);
  });
}
