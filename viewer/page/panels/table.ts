// A table of any length. Only the rows in view exist, and the worker sorts.
import { batch, effect, signal } from "@preact/signals-core";
import { labelColor, toCss } from "../../palettes.js";
import type { Row } from "../../protocol.js";
import { byId, create } from "../dom.js";
import { source } from "../state/file.js";
import { isCurrent, table } from "../state/result.js";
import {
  choose,
  pending,
  revealed,
  selected,
  selectedRow,
  sortBy,
  sorting,
} from "../state/selection.js";
import { answerTo, busyWith, coalesce } from "../state/work.js";
import { type Column, columns } from "./columns.js";

/** As `--row` in the style sheet. */
const ROW_PIXELS = 26;

/** Below every browser's limit on an element's height. A longer table scrolls faster. */
const MOST_PIXELS = 8_000_000;

const scroller = byId("rows");
const element = scroller.querySelector("table")!;
const viewport = signal({ top: 0, height: 0 });

function noteViewport(): void {
  viewport.value = { top: scroller.scrollTop, height: scroller.clientHeight };
}

/** How many whole rows fit below the headings, the first of them, and the pixels that a row scrolls. */
function layOut(): { fit: number; first: number; pitch: number; hidden: number } {
  const { top, height } = viewport.value;
  const fit = Math.max(1, Math.floor(height / ROW_PIXELS) - 1);
  const hidden = Math.max(0, (table.value?.count ?? 0) - fit);
  const pitch = Math.min(ROW_PIXELS, MOST_PIXELS / hidden);
  return { fit, first: Math.min(hidden, Math.round(top / pitch)), pitch, hidden };
}

function scrollTo(top: number): void {
  scroller.scrollTop = top;
  noteViewport();
}

function chooseRow(row: Row): void {
  if (!isCurrent.value) return;
  batch(() => {
    choose(row.label);
    revealed.value = { ...row };
  });
}

/** Places are wanted least first, and measures largest first. */
function headingFor({ name, title }: Column): HTMLElement {
  const { column, descending } = sorting.value;
  const isMeasure = !/^(label|centroid)/.test(name);
  const onclick = (): void => {
    sortBy({ column: name, descending: name === column ? !descending : isMeasure });
    scrollTo(0);
  };
  const ariaSort = name === column ? (descending ? "descending" : "ascending") : null;
  return create("th", { ariaSort }, create("button", { title: `Sort by ${name}`, onclick }, title));
}

function lineFor(row: Row, rank: number, shown: Column[]): HTMLElement {
  const cells = shown.map(({ name, show }) => create("td", {}, show(row[name])));
  const swatch = create("i");
  swatch.style.background = toCss(labelColor(row.label));
  cells[0].prepend(swatch);
  const ariaSelected = String(row.label === selected.value);
  const onclick = (): void => chooseRow(row);
  return create("tr", { ariaSelected, ariaRowIndex: String(rank + 2), onclick }, ...cells);
}

function steerByKeys(): void {
  /** Key presses that wait for the worker. */
  let steps = 0;
  const move = coalesce(async () => {
    const [shown, order, label, by] = [table.value, sorting.value, selected.value, steps];
    steps = 0;
    const row = await shown?.file.ask(async (session) => {
      const from = (await session.find(order, label))?.rank ?? layOut().first - 1;
      return (
        await session.rows(order, Math.max(0, Math.min(shown.count - 1, from + by || 0)), 1)
      )[0];
    });
    if (row && table.value === shown) {
      pending.choose(undefined);
      chooseRow(row);
    }
  });
  scroller.onkeydown = (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1, End: Infinity, Home: -Infinity }[event.key];
    if (step === undefined) return;
    event.preventDefault();
    steps += step;
    void busyWith(move);
  };
}

export function showTable(): void {
  scroller.onscroll = noteViewport;
  new ResizeObserver(noteViewport).observe(scroller);
  steerByKeys();
  source.subscribe(() => scrollTo(0));

  const inView = answerTo(
    () =>
      table.value && { of: table.value, order: sorting.value, shown: columns.value, ...layOut() },
    async ({ of, order, first, fit, shown }) => {
      const rows = await of.file.ask((session) => session.rows(order, first, fit + 1));
      return rows && { rows, first, shown };
    },
    ({ of }) => of.file,
  );
  effect(() => {
    const { rows = [], first = 0, shown = [] } = inView.value ?? {};
    element.tBodies[0].replaceChildren(...rows.map((row, i) => lineFor(row, first + i, shown)));
  });
  effect(() => {
    const buttons = (): HTMLButtonElement[] => [...element.tHead!.querySelectorAll("button")];
    const focused = buttons().find((button) => button === document.activeElement);
    element.tHead!.replaceChildren(create("tr", {}, ...columns.value.map(headingFor)));
    buttons()
      .find(({ title }) => title === focused?.title)
      ?.focus({ preventScroll: true });
    element.ariaRowCount = String((table.value?.count ?? 0) + 1);
    byId("no-rows").hidden = table.value?.count !== 0;
  });
  effect(() => {
    const { hidden, pitch } = layOut();
    byId("spacer").style.height = `${hidden * pitch}px`;
  });
  // A new selection is scrolled to. A new order starts from its top.
  let scrolledTo: unknown;
  selectedRow.subscribe((found) => {
    if (!found) return;
    const { fit, first, pitch } = layOut();
    const key = String([found.row.label, table.value?.file.facts.engine.backend]);
    const isInView = found.rank >= first && found.rank < first + fit;
    if (key !== scrolledTo && !isInView) scrollTo((found.rank - (fit >> 1)) * pitch);
    scrolledTo = key;
  });
  effect(() => void (selected.value || (scrolledTo = undefined)));
}
