// The corrections by hand. Each file of a set, and each time point, has its own.
import { counted } from "#internal/pipeline/text.js";
import { computed, signal } from "@preact/signals-core";
import type { ChosenFiles, Edit } from "../../protocol.js";
import { file } from "./file.js";

export const allEdits = signal<ReadonlyMap<ChosenFiles, Edit[]>>(new Map());

export const editCount = computed(() => [...allEdits.value.values()].flat().length);

export function editsOf(source: ChosenFiles, frame: unknown): Edit[] {
  return (allEdits.value.get(source) ?? []).filter((edit) => edit.frame === frame);
}

/** Those of the labels on show. */
export const edits = computed(() =>
  file.value ? editsOf(file.value.source, file.value.facts.reading.frame) : [],
);

function changeEdits(change: (own: Edit[]) => Edit[]): void {
  const { source } = file.peek()!;
  allEdits.value = new Map(allEdits.peek()).set(source, change(allEdits.peek().get(source) ?? []));
}

export function addEdit(edit: Edit): void {
  const frame = file.peek()!.facts.reading.frame as number | undefined;
  changeEdits((own) => [...own, { ...edit, frame }]);
}

export function undoEdit(): void {
  const last = edits.peek().at(-1);
  if (last) changeEdits((own) => own.filter((edit) => edit !== last));
}

/** For a change after which the labels' numbers mean other objects. It asks first. */
export function mayDiscardEdits(): boolean {
  const count = editCount.peek();
  if (count === 0) return true;
  if (!confirm(`This discards ${counted(count, "correction")} that you made by hand.`))
    return false;
  allEdits.value = new Map();
  return true;
}
