// The step of pipelines.
import { defineStep } from "../../pipeline/step.js";
import { threshold } from "../../pipeline/steps/threshold.js";
import { GRIDS } from "../../pipeline/values.js";
import { LOCAL_THRESHOLD_OPTIONS } from "./plan.js";

export const localThreshold = defineStep({
  summary: "Is the step threshold with the method local",
  options: LOCAL_THRESHOLD_OPTIONS,
  takes: GRIDS,
  gives: "mask",
  cost: "smooth",
  run: (grid, options, run) => threshold.run(grid, { method: "local", ...options }, run),
});
