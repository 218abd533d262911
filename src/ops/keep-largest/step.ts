// The step of pipelines.
import { erasing } from "../../pipeline/grid-options.js";
import { defineStep } from "../../pipeline/step.js";
import { edited, FOREGROUNDS } from "../../pipeline/values.js";
import { KEEP_LARGEST_OPTIONS } from "./plan.js";

export const keepLargest = defineStep({
  summary: "Keeps only the largest components",
  options: KEEP_LARGEST_OPTIONS,
  takes: FOREGROUNDS,
  gives: "grid",
  cost: "label",
  flags: { group: "drop", order: 20, names: { keepLargest: "count" } },
  async run(input, given, run) {
    const [grid, options] = await erasing(input, given, run);
    return edited(grid, await run.engine.keepLargest(grid.pixels, { ...options, ...run.call }));
  },
});
