// The step of pipelines.
import { described } from "../../core/declarations.js";
import { defineStep } from "../../pipeline/step.js";
import { derived, GRIDS } from "../../pipeline/values.js";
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
  run: async (grid, options, { engine, call }) =>
    derived(grid, await engine.relabel(grid.pixels, { ...options, ...call })),
});
