// The step of pipelines.
import { hasSeveralValues, refuseFlatVolume } from "../../pipeline/grid-options.js";
import { defineStep } from "../../pipeline/step.js";
import { derived, edited, FOREGROUNDS } from "../../pipeline/values.js";
import { FILL_HOLES_OPTIONS } from "./plan.js";

export const fillHoles = defineStep({
  summary:
    "Fills the background that does not reach the edge, label by label where there are several",
  options: FILL_HOLES_OPTIONS,
  takes: FOREGROUNDS,
  gives: "grid",
  cost: "label",
  flags: { group: "cleanUp", order: 60, names: { fillHoles: true } },
  async run(grid, options, run) {
    refuseFlatVolume(grid);
    const perLabel = options.perLabel ?? (await hasSeveralValues(grid, options, run));
    const pixels = await run.engine.fillHoles(grid.pixels, { ...options, perLabel, ...run.call });
    return perLabel ? edited(grid, pixels) : derived(grid, pixels);
  },
});
