// The step of pipelines.
import { defineStep } from "../../pipeline/step.js";
import { edited, GRIDS } from "../../pipeline/values.js";
import { MEDIAN_OPTIONS } from "./plan.js";

export const median = defineStep({
  summary: "Removes specks, by the median of a box",
  options: MEDIAN_OPTIONS,
  takes: GRIDS,
  gives: "same",
  cost: "smooth",
  flags: { group: "filter", order: 10, names: { median: "radius" } },
  run: async (grid, options, { engine, call }) =>
    edited(grid, await engine.median(grid.pixels, { ...options, ...call })),
});
