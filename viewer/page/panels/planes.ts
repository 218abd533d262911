// The menus that choose a part of a file: its level, series, channel and time point.
import { effect } from "@preact/signals-core";
import { isPicture } from "../../job/controls.js";
import type { GridFacts, Reading } from "../../protocol.js";
import { byId, offer } from "../dom.js";
import { mayDiscardEdits } from "../state/edits.js";
import { grid, open, readingOf } from "../state/file.js";
import { remember } from "../state/storage.js";

const COLOURS = ["red", "green", "blue", "alpha"];

function numbered(count = 1, names: readonly string[] = []): string[][] {
  return Array.from({ length: count }, (_, at) => [
    String(at),
    names[at] ? `${at}: ${names[at]}` : String(at),
  ]);
}

/** Each menu's values and titles. */
const CHOICES: Record<string, (facts: GridFacts) => string[][]> = {
  level: ({ arrays = [] }) =>
    arrays.map(({ path, shape }) => [path, `${path}: ${shape.join(" × ")}`]),
  series: ({ series }) => numbered(series),
  frame: ({ frames }) => numbered(frames),
  channel({ channels = 1, channelNames, format }) {
    const numbers = numbered(channels, channels > 2 && isPicture(format) ? COLOURS : channelNames);
    return channels === 3 || channels === 4 ? [...numbers, ["gray", "gray"]] : numbers;
  },
};

export function showPlanes(): void {
  for (const [name, choicesOf] of Object.entries(CHOICES)) {
    const menu = byId<HTMLSelectElement>(name);
    const inForce = (): string => String(readingOf(grid.value!)[name as keyof Reading] ?? 0);
    effect(() => {
      const choices = grid.value ? choicesOf(grid.value.facts) : [];
      menu.parentElement!.hidden = choices.length < 2;
      offer(menu, choices);
      if (grid.value) menu.value = inForce();
    });
    menu.onchange = () => {
      // Each time point keeps its own corrections.
      if (name !== "frame" && !mayDiscardEdits()) return void (menu.value = inForce());
      const chosen = name === "level" || menu.value === "gray" ? menu.value : Number(menu.value);
      if (name === "channel") remember("channel", chosen);
      void open(grid.value!.source, { ...readingOf(grid.value!), [name]: chosen });
    };
  }
}
