// The step of pipelines.
import { SITE_OPTIONS } from "../../distance/plan.js";
import { defineStep } from "../../pipeline/step.js";
import { derived, FOREGROUNDS } from "../../pipeline/values.js";

export const voronoi = defineStep({
  summary: "Gives each pixel the C-order index of its nearest site",
  options: SITE_OPTIONS,
  takes: FOREGROUNDS,
  gives: "grid",
  cost: "distance",
  async run(grid, options, run) {
    const { nearest, distance } = await run.engine.voronoi(grid.pixels, {
      ...options,
      ...run.call,
    });
    run.own(distance);
    return derived(grid, nearest);
  },
});
