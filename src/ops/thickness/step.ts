// The step of pipelines.
import type { Grid } from "../../core/grid.js";
import { captionOf, refuseFlatVolume } from "../../pipeline/grid-options.js";
import { defineStep, type StepRun } from "../../pipeline/step.js";
import { rounded } from "../../pipeline/text.js";
import { derived, FOREGROUNDS, type Pixels, sizeOf, table, unitOf } from "../../pipeline/values.js";
import { THICKNESS_OPTIONS } from "./plan.js";
import { type Distribution, previewThickness } from "./preview.js";

const sum = (values: Float64Array): number => values.reduce((total, value) => total + value, 0);

/** A grid's overlaps with itself count the pixels of each value, without finding their components. */
async function distributionOf(pixels: Pixels, { engine }: StepRun): Promise<Distribution> {
  const { a, size } = await engine.overlaps(pixels, pixels);
  const isForeground = (_: unknown, row: number): boolean => Number(a[row]) !== 0;
  return { thickness: (a as Float32Array).filter(isForeground), pixels: size.filter(isForeground) };
}

export const thickness = defineStep({
  summary:
    "Gives each foreground pixel the diameter of the widest ball inside the foreground that covers it",
  options: THICKNESS_OPTIONS,
  takes: FOREGROUNDS,
  gives: "grey",
  cost: "distance",
  async run(grid, options, run) {
    if (options.border) refuseFlatVolume(grid);
    const map = await run.engine.thickness(grid.pixels, { ...options, ...run.call });
    const distribution = await distributionOf(map, run);
    const { thickness, pixels } = distribution;
    const [min = 0, max = 0, foreground] = [thickness[0], thickness.at(-1), sum(pixels)];
    const mean = sum(pixels.map((count, at) => (count / foreground) * thickness[at]));
    const share = foreground / Math.max(sizeOf(grid), 1);
    if (foreground === 0)
      run.hint((name) => `nothing is foreground: check ${name("threshold")} and ${name("invert")}`);
    if (max === Infinity)
      run.hint(
        (name) => `nothing is background: check ${name("threshold")}, or give ${name("border")}`,
      );
    const value = derived(grid, map, {
      distribution,
      draw: (onHost) => previewThickness(onHost as Grid<Float32Array>, distribution),
    });
    run.report({
      facts: { share, mean, min, max },
      summary:
        `mean thickness ${rounded(mean)} (${unitOf(value)}), from ${rounded(min)} to ${rounded(max)}, ` +
        `over ${rounded(100 * share)}% of ${captionOf(value, run)}`,
    });
    return value;
  },
});

export const thicknessHistogram = defineStep({
  summary: "Makes a table of how much of the foreground has each thickness",
  options: {},
  takes: ["grey"],
  gives: "table",
  cost: "label",
  isPointwise: true,
  async run(map, _, run) {
    const { thickness, pixels } = map.distribution ?? (await distributionOf(map.pixels, run));
    let below = 0;
    const foreground = sum(pixels);
    return table({
      thickness,
      unit: Array<string>(pixels.length).fill(unitOf(map)),
      cells: pixels,
      share: pixels.map((count) => count / foreground),
      cumulative: pixels.map((count) => (below += count) / foreground),
    });
  },
});
