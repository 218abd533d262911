// A table of any length. Only the rows in view exist, and the worker sorts.
import type { Remote } from "comlink";
import { labelColor, toCss } from "../palettes.js";
import type { Row, Sorting } from "../protocol.js";
import type { Session } from "../worker/session.js";
import { coalesce } from "./coalesce.js";
import { byId, create } from "./dom.js";
import { showNumber, showPosition } from "./words.js";

export interface Column {
  name: string;
  title: string;
  show(value: number): string;
}

/** `step` is a length that matters in the coordinates. */
export function sharedColumns(sizeTitle: string, axes: string, step?: number): Column[] {
  const show = (value: number): string => showPosition(value, step);
  return [
    { name: "label", title: "Label", show: String },
    { name: "size", title: sizeTitle, show: showNumber },
    ...[...axes].map((axis) => ({ name: `centroid_${axis}`, title: axis, show })),
  ];
}

/** As `--row` in the style sheet. */
const ROW_PIXELS = 26;

/** Below every browser's limit on an element's height. A longer table scrolls faster. */
const MOST_PIXELS = 8_000_000;

export class Table {
  private readonly scroller = byId("rows");
  private readonly element = this.scroller.querySelector("table")!;
  private sorting: Sorting = { column: "label", descending: false };
  private count = 0;
  private selected = 0;

  constructor(
    private readonly session: Remote<Session>,
    private readonly columns: Column[],
    signal: AbortSignal,
    private readonly onSelect: (row: Row) => void,
  ) {
    const headings = columns.map(({ name, title }) =>
      create(
        "th",
        {},
        create("button", { title: `Sort by ${name}`, onclick: () => this.sortBy(name) }, title),
      ),
    );
    this.element.tHead!.replaceChildren(create("tr", {}, ...headings));
    this.element.tBodies[0].replaceChildren();
    this.scroller.scrollTop = 0;
    this.scroller.addEventListener("scroll", this.draw, { signal });
    this.scroller.addEventListener("keydown", (event) => this.onKey(event), { signal });
    const observer = new ResizeObserver(this.draw);
    observer.observe(this.scroller);
    signal.addEventListener("abort", () => observer.disconnect());
  }

  /** How many whole rows fit below the headings, the first of them, and the pixels that a row scrolls. */
  private layOut(): { fit: number; first: number; pitch: number } {
    const fit = Math.max(1, Math.floor(this.scroller.clientHeight / ROW_PIXELS) - 1);
    const hidden = Math.max(0, this.count - fit);
    const pitch = Math.min(ROW_PIXELS, MOST_PIXELS / hidden);
    byId("spacer").style.height = `${hidden * pitch}px`;
    return { fit, first: Math.min(hidden, Math.round(this.scroller.scrollTop / pitch)), pitch };
  }

  private readonly draw = coalesce(async () => {
    const { fit, first } = this.layOut();
    const { sorting } = this;
    const rows = await this.session.rows(sorting, first, fit + 1);
    const lines = rows.map((row, i) => {
      const cells = this.columns.map(({ name, show }) => create("td", {}, show(row[name])));
      const swatch = cells[0].insertBefore(create("i"), cells[0].firstChild);
      swatch.style.background = toCss(labelColor(row.label));
      const ariaSelected = String(row.label === this.selected);
      const onclick = (): Promise<void> => this.choose(row);
      return create("tr", { ariaSelected, ariaRowIndex: String(first + i + 2), onclick }, ...cells);
    });
    this.element.tBodies[0].replaceChildren(...lines);
    const order = sorting.descending ? "descending" : "ascending";
    this.element.querySelectorAll("th").forEach((heading, i) => {
      heading.ariaSort = this.columns[i].name === sorting.column ? order : null;
    });
  });

  private choose(row: Row): Promise<void> {
    this.selected = row.label;
    this.onSelect(row);
    return this.draw();
  }

  /** Sizes are wanted largest first. */
  private sortBy(column: string): Promise<void> {
    const isSize = column === "size" || column === "volume";
    const descending = column === this.sorting.column ? !this.sorting.descending : isSize;
    this.sorting = { column, descending };
    this.scroller.scrollTop = 0;
    return this.draw();
  }

  private async scrollTo(rank: number): Promise<Row | undefined> {
    const { fit, first, pitch } = this.layOut();
    if (rank < first || rank >= first + fit) this.scroller.scrollTop = (rank - (fit >> 1)) * pitch;
    return (await this.session.rows(this.sorting, rank, 1))[0];
  }

  private onKey(event: KeyboardEvent): void {
    const step = { ArrowDown: 1, ArrowUp: -1, End: Infinity, Home: -Infinity }[event.key];
    if (step === undefined) return;
    event.preventDefault();
    this.steps += step;
    void this.move();
  }

  /** Key presses that wait for the worker. */
  private steps = 0;

  private readonly move = coalesce(async () => {
    const { first } = this.layOut();
    const from = this.selected ? await this.session.rankOf(this.sorting, this.selected) : first - 1;
    const rank = Math.max(0, Math.min(this.count - 1, from + this.steps || 0));
    this.steps = 0;
    const row = await this.scrollTo(rank);
    if (row) await this.choose(row);
  });

  show(count: number, selected: number): Promise<void> {
    [this.count, this.selected] = [count, selected];
    this.element.ariaRowCount = String(count + 1);
    byId("no-rows").hidden = count > 0;
    return this.draw();
  }

  async select(label: number): Promise<Row | undefined> {
    this.selected = label;
    const rank = label ? await this.session.rankOf(this.sorting, label) : -1;
    const row = rank < 0 ? undefined : await this.scrollTo(rank);
    await this.draw();
    return row;
  }
}
