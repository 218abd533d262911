// The step of pipelines.
import { COMPONENT_OPTIONS } from "../../label/plan.js";
import { erasing, refuseFlatVolume } from "../../pipeline/grid-options.js";
import { defineStep } from "../../pipeline/step.js";
import { edited, FOREGROUNDS } from "../../pipeline/values.js";

export const clearBorder = defineStep({
  summary: "Drops the components that touch the edge",
  options: COMPONENT_OPTIONS,
  takes: FOREGROUNDS,
  gives: "grid",
  cost: "label",
  flags: { group: "drop", order: 10, names: { clearBorder: true } },
  async run(input, given, run) {
    refuseFlatVolume(input);
    const [grid, options] = await erasing(input, given, run);
    return edited(grid, await run.engine.clearBorder(grid.pixels, { ...options, ...run.call }));
  },
});
