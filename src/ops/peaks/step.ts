// The step of pipelines.
import { numbered } from "../../pipeline/components.js";
import { defineStep } from "../../pipeline/step.js";
import { GRIDS } from "../../pipeline/values.js";
import { PEAKS_OPTIONS } from "./plan.js";

export const peaks = defineStep({
  summary: "Numbers the bright spots",
  options: PEAKS_OPTIONS,
  takes: GRIDS,
  gives: "labels",
  cost: "flood",
  run: async (grid, options, run) =>
    numbered(grid, await run.engine.peaks(grid.pixels, { ...options, ...run.call }), options, run),
});
