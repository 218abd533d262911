// The object that is selected in the picture and in the table.
import { batch, computed, signal } from "@preact/signals-core";
import type { Row, Sorting } from "../../protocol.js";
import { choiceWithin } from "./choice.js";
import { addEdit } from "./edits.js";
import { file, source } from "./file.js";
import { isCurrent, table } from "./result.js";
import { settings } from "./settings.js";
import { answerTo } from "./work.js";

const reading = computed(() => JSON.stringify(file.value?.facts.reading));

/** All that decides which object has which label. The view and the engine do not. */
const numbering = computed(() => {
  const { command, flags } = settings.value ?? {};
  return JSON.stringify([command, { ...flags, shapes: undefined }, reading.value]);
});

/** A label, or 0. */
export const selected = choiceWithin(
  () => [source.value, numbering.value],
  () => 0,
);

/** The point of a cloud whose neighbours are shown. */
export const selectedPoint = choiceWithin<number | undefined>(
  () => [source.value, reading.value],
  () => undefined,
);

/** The point that was selected before it, from which the distance is told. */
export const earlierPoint = choiceWithin<number | undefined>(
  () => [source.value, reading.value],
  () => undefined,
);

const chosenSorting = choiceWithin<Sorting>(
  () => source.value,
  () => ({ column: "label", descending: false }),
);

export const sortBy = chosenSorting.choose;

export const sorting = computed((): Sorting => {
  const isGone = table.value && !table.value.columns.includes(chosenSorting.value.column);
  return isGone ? { column: "label", descending: false } : chosenSorting.value;
});

/** The selected label's row, and its place in the table. */
export const selectedRow = answerTo(
  () =>
    selected.value && isCurrent.value
      ? { of: table.value!, order: sorting.value, label: selected.value }
      : undefined,
  ({ of, order, label }) => of.file.ask((session) => session.find(order, label)),
);

/** The last row that was chosen in the table, which the picture brings into view. */
export const revealed = signal<Row>();

/** What the next click is for: to merge the selected object with another, or to set an end of a cut. */
export const pending = choiceWithin<
  { kind: "merge" } | { kind: "cut"; start?: number[]; slice?: string } | undefined
>(
  () => [selected.value, source.value, numbering.value],
  () => undefined,
);

/** A click on an object, in the picture or in the table. */
export function choose(label: number): void {
  const own = selected.value;
  if (pending.value?.kind !== "merge" || !label || label === own) return select(label);
  batch(() => {
    pending.choose(undefined);
    addEdit({ kind: "merge", label: own, other: label });
  });
}

export function select(label: number, point?: number): void {
  batch(() => {
    pending.choose(undefined);
    selected.choose(label);
    earlierPoint.choose(
      point === undefined || point === selectedPoint.value ? undefined : selectedPoint.value,
    );
    selectedPoint.choose(point);
  });
}
