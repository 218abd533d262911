// The step of pipelines.
import { defineStep } from "../../pipeline/step.js";
import { threshold } from "../../pipeline/steps/threshold.js";
import { GRIDS } from "../../pipeline/values.js";
import { FIND_THRESHOLD_OPTIONS } from "./plan.js";

const FINDING = { takes: GRIDS, gives: "mask", cost: "label", isPointwise: true } as const;

export const findThreshold = defineStep({
  ...FINDING,
  summary: "Is the step threshold with a method",
  options: FIND_THRESHOLD_OPTIONS,
  run: (grid, { method = "otsu" }, run) => threshold.run(grid, { method }, run),
});

export const otsu = defineStep({
  ...FINDING,
  summary: "Is the step threshold with the method otsu",
  options: {},
  run: (grid, _, run) => threshold.run(grid, { method: "otsu" }, run),
});
