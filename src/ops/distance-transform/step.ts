// The step of pipelines.
import {
  DISTANCE_OPTIONS,
  NO_SQUARED_DISTANCE,
  SIGNED_DISTANCE_OPTIONS,
} from "../../distance/plan.js";
import { captionOf, refuseFlatVolume } from "../../pipeline/grid-options.js";
import { previewSlice } from "../../pipeline/previews.js";
import type { Step, StepOptions } from "../../pipeline/step.js";
import { rounded } from "../../pipeline/text.js";
import { derived, type Foreground, FOREGROUNDS, unitOf } from "../../pipeline/values.js";

type Transform = "distanceTransform" | "squaredDistanceTransform" | "signedDistance";

function defineDistanceStep<D extends typeof SIGNED_DISTANCE_OPTIONS>(
  name: Transform,
  declared: D,
  summary: string,
): Step<D, Foreground, "grey"> {
  const isSquared = name === "squaredDistanceTransform";
  return {
    summary,
    options: declared,
    takes: FOREGROUNDS,
    gives: "grey",
    cost: "distance",
    async run(grid, given, run) {
      const options = given as StepOptions<typeof SIGNED_DISTANCE_OPTIONS>;
      if (options.border) refuseFlatVolume(grid);
      const pixels = await run.engine[name](grid.pixels, { ...options, ...run.call });
      const found = await run.engine.extremes(pixels);
      const [min, max] = found.min > found.max ? [0, 0] : [Number(found.min), Number(found.max)];
      if (Math.abs(max) === (isSquared ? NO_SQUARED_DISTANCE : Infinity)) {
        run.hint(
          (named) =>
            `there is nothing to measure to, so distances are infinite: check ${named("threshold")} or ${named("sites")}`,
        );
      }
      const distances = derived(grid, pixels, {
        draw: (onHost) => previewSlice(onHost, name === "signedDistance" ? min : max),
      });
      run.report({
        facts: { min, max },
        summary: `${isSquared ? "squared " : ""}distances (${unitOf(distances)}) from ${rounded(min)} to ${rounded(max)} in ${captionOf(distances, run)}`,
      });
      return distances;
    },
  };
}

export const distanceTransform = defineDistanceStep(
  "distanceTransform",
  DISTANCE_OPTIONS,
  "Measures each pixel's exact distance to the background",
);
export const squaredDistanceTransform = defineDistanceStep(
  "squaredDistanceTransform",
  DISTANCE_OPTIONS,
  "Gives the exact squares of those distances, for a whole-number spacing",
);
export const signedDistance = defineDistanceStep(
  "signedDistance",
  SIGNED_DISTANCE_OPTIONS,
  "Gives distances that are negative inside the foreground, and positive outside",
);
