// The step of pipelines.
import { checkSizeRange } from "../../core/options.js";
import { numbered } from "../../pipeline/components.js";
import { defineStep } from "../../pipeline/step.js";
import { FOREGROUNDS } from "../../pipeline/values.js";
import { SPLIT_OPTIONS } from "./plan.js";

export const split = defineStep({
  summary: "Cuts touching objects at their necks, and numbers the parts",
  options: SPLIT_OPTIONS,
  takes: FOREGROUNDS,
  gives: "labels",
  cost: "flood",
  check: checkSizeRange,
  run: async (grid, options, run) =>
    numbered(grid, await run.engine.split(grid.pixels, { ...options, ...run.call }), options, run),
});
