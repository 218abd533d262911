// The step of pipelines.
import { checkSizeRange } from "../../core/options.js";
import { defineStep } from "../../pipeline/step.js";
import { derived, FOREGROUNDS } from "../../pipeline/values.js";
import { checkShapes, measure, measureLabels } from "../measure/step.js";
import { REGIONS_OPTIONS } from "./plan.js";

export const regions = defineStep({
  summary: "Makes a table with a row for each connected component, without painting their labels",
  options: { ...REGIONS_OPTIONS, intensity: measure.options.intensity },
  takes: FOREGROUNDS,
  gives: "table",
  cost: "label",
  check: (options, input) => (checkSizeRange(options), checkShapes(options, input)),
  run(grid, { intensity, shapes, ...options }, run) {
    const components = { pixels: grid.pixels, options, isNumbered: grid.isNumbered };
    return measureLabels(derived(grid, grid.pixels, { components }), { intensity, shapes }, run);
  },
});
