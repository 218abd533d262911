// What is written over the picture.
import { SCALE_COLORS, toCss } from "../palettes.js";
import { byId, setText } from "./dom.js";
import { showNumber } from "./words.js";

export function showLegend(ends: string[] | undefined): void {
  const [low, scale, high] = byId("legend").children as Iterable<HTMLElement>;
  byId("legend").hidden = !ends;
  [low.textContent, high.textContent] = ends ?? ["", ""];
  scale.style.background = `linear-gradient(90deg, ${Array.from(SCALE_COLORS, toCss).join()})`;
}

const LONGEST_BAR_PIXELS = 100;

/** The longest bar that fits, of 1, 2 or 5 times a power of ten. */
export function showScaleBar(pixelsPerUnit: number, unit: string): void {
  const most = LONGEST_BAR_PIXELS / pixelsPerUnit;
  const power = 10 ** Math.floor(Math.log10(most));
  const length = power * ([5, 2].find((factor) => factor * power <= most) ?? 1);
  const [bar, words] = byId("scale-bar").children as Iterable<HTMLElement>;
  bar.style.width = `${length * pixelsPerUnit}px`;
  words.textContent = `${showNumber(length)} ${unit}`;
}

/** At the left, right, top and bottom. */
export function showMarks(marks: string[]): void {
  [...byId("marks").children].forEach((side, at) => (side.textContent = marks[at] ?? ""));
}

export function showPointed(parts: (string | false | undefined)[]): void {
  setText("pointed", parts.filter(Boolean).join(" · "));
}
