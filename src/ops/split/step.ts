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
  async run(grid, { along, ...options }, run) {
    const parts = await run.engine.split(grid.pixels, {
      ...options,
      along: along?.pixels,
      ...run.call,
    });
    return numbered(grid, parts, options, run);
  },
});
