// The step of pipelines.
import { required } from "../../core/declarations.js";
import { hintAtUnseeded } from "../../pipeline/components.js";
import { defineStep, result } from "../../pipeline/step.js";
import { derived, GRIDS } from "../../pipeline/values.js";
import { WATERSHED_OPTIONS } from "./plan.js";

export const watershed = defineStep({
  summary: "Floods a relief from seeds, and spreads their values",
  options: {
    seeds: required(result("grid", "The pixels that are not 0 start the flood.")),
    ...WATERSHED_OPTIONS,
  },
  takes: GRIDS,
  gives: "labels",
  cost: "flood",
  async run(relief, { seeds, within, ...options }, run) {
    const parts = await run.engine.watershed(relief.pixels, seeds.pixels, {
      ...options,
      within: within?.pixels,
      ...run.call,
    });
    if (within?.components) await hintAtUnseeded(within.pixels, parts, run);
    return derived(relief, parts);
  },
});
