// The step of pipelines.
import { described } from "../../core/declarations.js";
import { erasing } from "../../pipeline/grid-options.js";
import { defineStep } from "../../pipeline/step.js";
import { derived, GRIDS, isMask } from "../../pipeline/values.js";
import { RELABEL_OPTIONS } from "./plan.js";

export const relabel = defineStep({
  summary: "Keeps only some values, gives them other numbers, or makes them all 1",
  options: RELABEL_OPTIONS,
  takes: GRIDS,
  gives: "labels",
  cost: "label",
  isPointwise: true,
  flags: {
    group: "part",
    order: 20,
    declared: {
      keepLabels: { ...described(RELABEL_OPTIONS.keep, "Keeps only these values."), sets: "keep" },
      binary: described(RELABEL_OPTIONS.binary, "Makes all values but 0 one foreground."),
    },
  },
  async run(input, given, run) {
    // The values of a mask are 0 and 1, and not those under its threshold.
    const namesValues = isMask(input.rule) && (given.keep ?? given.map) !== undefined;
    const [grid, options] = namesValues ? await erasing(input, given, run) : [input, given];
    return derived(grid, await run.engine.relabel(grid.pixels, { ...options, ...run.call }));
  },
});
