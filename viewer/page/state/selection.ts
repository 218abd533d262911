// The object that is selected in the picture and in the table.
import { batch, computed, signal } from "@preact/signals-core";
import type { Row, Sorting } from "../../protocol.js";
import { choiceWithin } from "./choice.js";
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

export function select(label: number, point?: number): void {
  batch(() => {
    selected.choose(label);
    selectedPoint.choose(point);
  });
}
