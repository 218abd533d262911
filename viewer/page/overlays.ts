// What is written over the picture.
import { DIVERGING_COLORS, SCALE_COLORS, toCss } from "../palettes.js";
import type { Run } from "../protocol.js";
import { byId, create, setText } from "./dom.js";
import { showNumber } from "./words.js";

export function showLegend(
  ends: string[] | undefined,
  { isDiverging, classes = [] }: Partial<Run> = {},
): void {
  const [low, scale, high] = byId("legend").children as Iterable<HTMLElement>;
  byId("legend").hidden = !ends;
  [low.textContent, high.textContent] = ends ?? ["", ""];
  scale.style.background = `linear-gradient(90deg, ${Array.from(isDiverging ? DIVERGING_COLORS : SCALE_COLORS, toCss).join()})`;
  const keys = classes.map(([name, color]) => {
    const swatch = create("i");
    swatch.style.background = toCss(color);
    return create("span", {}, swatch, name);
  });
  byId("classes").replaceChildren(...keys);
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

/** Without a text, the caption is a hint at how to move about. */
export function showCaption(text: string | undefined, hint: string): void {
  setText("caption", text ?? hint);
  byId("caption").classList.toggle("hint", text === undefined);
}
