// The histogram of a grid's values, the threshold beneath it, and the contrast.
import { computed, effect } from "@preact/signals-core";
import type { Levels } from "../../protocol.js";
import { drawBars } from "../bars.js";
import { byId, setText } from "../dom.js";
import { choiceWithin } from "../state/choice.js";
import { grid, source } from "../state/file.js";
import { result } from "../state/result.js";
import { texts, type, typed } from "../state/settings.js";
import { showNumber } from "../words.js";

const SLIDER_STEPS = 500;

/** As JSON, so that a run which leaves them as they were changes nothing. */
const described = computed(() =>
  JSON.stringify(result.value?.run.levels ?? grid.value?.facts.levels ?? null),
);
const levels = computed(() => JSON.parse(described.value) as Levels | null);

/** Where the user has put black and white, as shares of the range. */
const ends = choiceWithin<(number | undefined)[]>(
  () => source.value,
  () => [undefined, undefined],
);

const shares = computed(() => {
  const { min = 0, max = 1, white = 1 } = levels.value ?? {};
  return [ends.value[0] ?? 0, ends.value[1] ?? ((white - min) / (max - min) || 1)];
});

/** The values that are black and white. */
export const contrast = computed(() => {
  const { min = 0, max = 1 } = levels.value ?? {};
  return shares.value.map((share) => min + share * (max - min));
});

/** Rounds to what can be read and typed again. */
function thresholdText(value: number, { min, max, isWhole }: Levels): string {
  const decimals = Math.max(0, Math.min(100, 4 - Math.floor(Math.log10(max - min || 1))));
  return String(isWhole ? Math.floor(value) : Number(value.toFixed(decimals)));
}

function drawLevels({ min, max, histogram, isWhole }: Levels, slider: HTMLInputElement): void {
  // A square root, and a cut through the tallest bar, keep the rest visible beside a background.
  const [tallest, next] = histogram.toSorted((a, b) => b - a);
  const most = Math.min(tallest, 2 * next || Infinity) || 1;
  const bars = histogram.map((count) => ({ height: Math.sqrt(Math.min(1, count / most)) }));
  drawBars(byId<SVGElement>("levels"), bars);
  setText("least", showNumber(min));
  setText("greatest", showNumber(max));
  Object.assign(slider, { min, max, step: isWhole ? 1 : (max - min) / SLIDER_STEPS || 1 });
}

function showThreshold(): void {
  const box = document.querySelector<HTMLInputElement>("[name=threshold]")!;
  const slider = byId<HTMLInputElement>("threshold-slider");
  let drawn: Levels | undefined;
  effect(() => {
    const shown = levels.value;
    if (!shown) return;
    if (shown !== drawn) drawLevels((drawn = shown), slider);
    const [{ threshold: given }, { foreground }] = [typed.value, texts.value];
    const applied = result.value?.run.threshold;
    const text = given ?? (applied === undefined ? "" : thresholdText(applied, shown));
    if (box.value !== text) box.value = text;
    const number = Number(text.replace(",", ".") || NaN);
    const threshold = Number.isNaN(number) ? (applied ?? NaN) : number;
    if (Number.isFinite(threshold)) slider.value = String(threshold);
    byId("otsu").ariaPressed = String(given === undefined);
    [...byId("levels").children].forEach((bar, bin) => {
      const isAbove = shown.min + bin * shown.binWidth > threshold;
      bar.classList.toggle("off", isAbove === (foreground === "below"));
    });
  });
  slider.oninput = () => type({ threshold: thresholdText(slider.valueAsNumber, levels.value!) });
  byId("otsu").onclick = () => type({ threshold: undefined });
}

export function showLevels(): void {
  showThreshold();
  ["black", "white"].map(byId<HTMLInputElement>).forEach((slider, end) => {
    effect(() => {
      slider.valueAsNumber = shares.value[end];
      slider.nextElementSibling!.textContent = showNumber(contrast.value[end]);
    });
    slider.oninput = () => ends.choose(ends.value.with(end, slider.valueAsNumber));
  });
}
