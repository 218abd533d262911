// The step of pipelines.
import { captionOf } from "../../pipeline/grid-options.js";
import { defineStep } from "../../pipeline/step.js";
import { GRIDS } from "../../pipeline/values.js";
import { EXTREMES_OPTIONS } from "./plan.js";

export const extremes = defineStep({
  summary:
    "Reports the least and the greatest value of the foreground, or of all pixels, and passes the grid on",
  options: EXTREMES_OPTIONS,
  takes: GRIDS,
  gives: "same",
  cost: "label",
  isPointwise: true,
  async run(grid, options, run) {
    const { min, max } = await run.engine.extremes(grid.pixels, { ...options, ...run.call });
    run.report({
      facts: { min, max },
      summary: `values from ${min} to ${max} in ${captionOf(grid, run)}`,
    });
    return grid;
  },
});
