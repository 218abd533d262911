// The step of pipelines.
import { erasing } from "../../pipeline/grid-options.js";
import { defineStep } from "../../pipeline/step.js";
import { edited, FOREGROUNDS } from "../../pipeline/values.js";
import { REMOVE_SMALL_OPTIONS } from "./plan.js";

export const removeSmall = defineStep({
  summary: "Drops the components that have fewer pixels",
  options: REMOVE_SMALL_OPTIONS,
  takes: FOREGROUNDS,
  gives: "grid",
  cost: "label",
  flags: { group: "drop", order: 30, names: { minSize: "minSize" } },
  async run(input, given, run) {
    const [grid, options] = await erasing(input, given, run);
    return edited(grid, await run.engine.removeSmall(grid.pixels, { ...options, ...run.call }));
  },
});
