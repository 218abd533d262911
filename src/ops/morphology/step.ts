// The step of pipelines.
import { invalid } from "../../core/errors.js";
import { hasSeveralValues } from "../../pipeline/grid-options.js";
import type { Step } from "../../pipeline/step.js";
import { derived, type Foreground, FOREGROUNDS } from "../../pipeline/values.js";
import { EROSION_OPTIONS, MORPHOLOGY_OPTIONS } from "./plan.js";

/** Without a threshold, each of several values shrinks on its own. */
function defineErodingStep(
  name: "erode" | "opening",
  order: number,
  summary: string,
): Step<typeof EROSION_OPTIONS, Foreground, "grid"> {
  return {
    summary,
    options: EROSION_OPTIONS,
    takes: FOREGROUNDS,
    gives: "grid",
    cost: "distance",
    flags: { group: "cleanUp", order, names: { [name]: "radius" } },
    async run(grid, options, run) {
      const perLabel = options.perLabel ?? (await hasSeveralValues(grid, options, run));
      const pixels = await run.engine[name](grid.pixels, { ...options, perLabel, ...run.call });
      return derived(grid, pixels, { isNumbered: grid.isNumbered });
    },
  };
}

function defineDilatingStep(
  name: "dilate" | "closing",
  order: number,
  summary: string,
): Step<typeof MORPHOLOGY_OPTIONS, Foreground, "mask"> {
  return {
    summary,
    options: MORPHOLOGY_OPTIONS,
    takes: FOREGROUNDS,
    gives: "mask",
    cost: "distance",
    flags: { group: "cleanUp", order, names: { [name]: "radius" } },
    async run(grid, options, run) {
      if (await hasSeveralValues(grid, options, run)) {
        throw invalid(
          (named) =>
            `${named("radius")} would fuse the grid's several values: ${named("expand")} grows labels without merging them, ` +
            `and ${named("threshold")} 0 makes them one`,
        );
      }
      return derived(grid, await run.engine[name](grid.pixels, { ...options, ...run.call }));
    },
  };
}

export const opening = defineErodingStep("opening", 20, "Removes what a ball does not fit into");
export const closing = defineDilatingStep(
  "closing",
  30,
  "Fills the gaps that a ball does not fit into",
);
export const erode = defineErodingStep("erode", 40, "Shrinks the foreground");
export const dilate = defineDilatingStep("dilate", 50, "Grows the foreground");
