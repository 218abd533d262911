// The buttons and clicks with which objects are merged, cut and deleted.
import { counted } from "#internal/pipeline/text.js";
import { batch, effect } from "@preact/signals-core";
import { byId, setText } from "../dom.js";
import { addEdit, editCount, edits, undoEdit } from "../state/edits.js";
import { grid } from "../state/file.js";
import { isCurrent } from "../state/result.js";
import { pending, select, selected, selectedRow } from "../state/selection.js";
import { isSolid } from "../state/settings.js";

/** Sets an end of the cut. `place` is along the `axes` of the slice, which `slice` tells from others. */
export function cutAt(place: number[], axes: number[], slice: string): void {
  const begun = pending.value;
  if (begun?.kind !== "cut") return;
  const { start } = begun;
  if (!start || begun.slice !== slice || String(start) === String(place))
    return pending.choose({ kind: "cut", start: place, slice });
  batch(() => {
    pending.choose(undefined);
    addEdit({ kind: "cut", label: selected.value, line: { axes, ends: [start, place] } });
  });
}

/** What the next click is to do. */
export function instruction(): string | undefined {
  const next = pending.value;
  if (next?.kind !== "cut") return next && "Click the object to merge it with";
  return next.start ? "Click where the cut ends" : "Click where the cut starts, beside the object";
}

function deleteSelected(): void {
  batch(() => {
    addEdit({ kind: "delete", label: selected.value });
    select(0);
  });
}

export function showCorrecting(): void {
  const [merge, cut, remove, undo] = ["merge", "cut", "delete", "undo"].map(
    byId<HTMLButtonElement>,
  );
  effect(() => {
    const hasObject = !!grid.value && !!selectedRow.value && isCurrent.value;
    for (const button of [merge, cut, remove]) {
      button.hidden = !selected.value;
      button.disabled = !hasObject;
    }
    for (const button of [merge, cut])
      button.ariaPressed = String(pending.value?.kind === button.id);
    cut.hidden ||= isSolid.value;
    undo.hidden = edits.value.length === 0;
    undo.title = `Takes back the last of ${counted(edits.value.length, "correction")}`;
    setText("undo", `Undo (${edits.value.length})`);
  });
  for (const button of [merge, cut]) {
    const kind = button.id as "merge" | "cut";
    button.onclick = () => pending.choose(pending.value?.kind === kind ? undefined : { kind });
  }
  remove.onclick = deleteSelected;
  undo.onclick = () => batch(() => (select(0), undoEdit()));
  addEventListener("keydown", ({ key, ctrlKey, metaKey, shiftKey, target }) => {
    if (target instanceof HTMLInputElement && target.type === "text") return;
    if (key === "Delete") remove.click();
    if (key === "z" && (ctrlKey || metaKey) && !shiftKey) undo.click();
  });
  addEventListener("beforeunload", (event) => editCount.peek() > 0 && event.preventDefault());
}
