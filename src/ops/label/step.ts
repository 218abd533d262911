// The step of pipelines.
import { checkSizeRange } from "../../core/options.js";
import { reportComponents } from "../../pipeline/components.js";
import { contentOf } from "../../pipeline/grid-options.js";
import { defineStep } from "../../pipeline/step.js";
import { derived, FOREGROUNDS, isMask } from "../../pipeline/values.js";
import { LABEL_OPTIONS, LABEL_TYPE_OPTIONS } from "./plan.js";

export const label = defineStep({
  summary: "Numbers the connected components from 1",
  options: { ...LABEL_OPTIONS, ...LABEL_TYPE_OPTIONS },
  takes: FOREGROUNDS,
  gives: "labels",
  cost: "label",
  check: checkSizeRange,
  async run(grid, { dtype, ...options }, run) {
    const components = { pixels: grid.pixels, options, isNumbered: grid.isNumbered };
    if (run.isOnlyMeasured) return derived(grid, grid.pixels, { components });
    const { labels, count } = await run.engine.label(grid.pixels, {
      ...options,
      ...(dtype && { dtype }),
      ...run.call,
    });
    if (
      run.expected.isWritten &&
      !isMask(options) &&
      grid.asRead?.data &&
      contentOf(grid.asRead).holdsLabels
    ) {
      run.hint(
        "this holds labels, but the output numbers its components anew: vicinal clean keeps each value",
      );
    }
    reportComponents(grid, count, run);
    return derived(grid, labels, { components, isNumbered: true });
  },
});
