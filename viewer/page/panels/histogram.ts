// The histogram of one column of the table.
import { capitalised, counted } from "#internal/pipeline/text.js";
import { computed, effect } from "@preact/signals-core";
import { drawBars } from "../bars.js";
import { byId, offer, setText } from "../dom.js";
import { nounsOf, unitOf } from "../nouns.js";
import { choiceWithin } from "../state/choice.js";
import { grid, source } from "../state/file.js";
import { table } from "../state/result.js";
import { answerTo } from "../state/work.js";
import { showNumber } from "../words.js";
import { columns } from "./columns.js";

/** It counts pixels, and is no column of the table. */
const THICKNESS = "thickness";

export function showHistogram(): void {
  const menu = byId<HTMLSelectElement>("column");
  const thickness = computed(() => table.value?.run.thickness);
  const choices = computed(() => [
    ...(thickness.value ? [[THICKNESS, "Thickness"]] : []),
    ...columns.value.slice(1).map(({ name, title }) => [name, title]),
  ]);
  const hasThickness = computed(() => !!thickness.value);
  const chosen = choiceWithin<string>(
    () => [source.value, hasThickness.value],
    () => (hasThickness.value ? THICKNESS : "size"),
  );
  const column = computed(() =>
    choices.value.some(([name]) => name === chosen.value) ? chosen.value : "size",
  );
  const histogram = answerTo(
    () => table.value && { of: table.value, name: column.value },
    async ({ of, name }) => {
      const { noun, part } = nounsOf(of);
      if (name === THICKNESS) return { ...of.run.thickness!.histogram, noun: part, part };
      const found = await of.file.ask((session) => session.histogram(name));
      return found && { ...found, noun, part };
    },
    ({ of }) => of.file,
  );

  effect(() => {
    offer(menu, choices.value);
    menu.value = column.value;
    const { least, mean } = thickness.value ?? {};
    const unit = grid.value && unitOf(grid.value.facts);
    setText(
      "summary",
      mean
        ? `Mean thickness ${showNumber(mean)} ${unit}, least ${showNumber(least!)}`
        : capitalised(table.value?.run.summary ?? ""),
    );
  });
  menu.onchange = () => chosen.choose(menu.value);

  effect(() => {
    const { counts = [], edges = [], isLog, noun = "", part = "" } = histogram.value ?? {};
    const most = Math.max(...counts);
    const spanOf = (from: number, to: number): string =>
      isLog
        ? `${from > 1 ? `${showNumber(from)} to ` : ""}${counted(to - 1, part)}`
        : `${showNumber(from)} to ${showNumber(to)}`;
    const bars = counts.map((count, bin) => ({
      height: count && Math.max(0.03, Math.sqrt(count / most)),
      title: `${counted(count, noun)} of ${spanOf(edges[bin], edges[bin + 1])}`,
    }));
    drawBars(byId<SVGElement>("histogram"), bars, 0.15);
    const isEmpty = bars.length === 0;
    setText("smallest", isEmpty ? "" : showNumber(edges[0]));
    setText("largest", isEmpty ? "" : showNumber(edges.at(-1)!));
    setText("histogram-scale", isLog && !isEmpty ? "log scale" : "");
  });
}
