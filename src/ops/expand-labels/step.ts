// The step of pipelines.
import { defineStep } from "../../pipeline/step.js";
import { edited, FOREGROUNDS } from "../../pipeline/values.js";
import { EXPAND_LABELS_OPTIONS } from "./plan.js";

export const expandLabels = defineStep({
  summary: "Grows the labels into the background, without merging them",
  options: EXPAND_LABELS_OPTIONS,
  takes: FOREGROUNDS,
  gives: "labels",
  cost: "distance",
  async run(grid, { within, ...options }, { engine, call }) {
    const pixels = await engine.expandLabels(grid.pixels, {
      ...options,
      within: within?.pixels,
      ...call,
    });
    return edited(grid, pixels, { grownFrom: grid.components ?? grid.grownFrom });
  },
});
