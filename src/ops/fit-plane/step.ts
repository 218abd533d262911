// The step of pipelines.
import { inBoth, inverted } from "../../io/survey/masks.js";
import { sceneOf } from "../../pipeline/clouds.js";
import { defineStep } from "../../pipeline/step.js";
import { countSet } from "../../pipeline/text.js";
import { CLOUDS } from "../../pipeline/values.js";
import { FIT_PLANE_OPTIONS } from "./plan.js";

/** The cosine of the steepest tilt that a floor or a road is taken to have. */
const LEVEL_ENOUGH = Math.cos(Math.PI / 6);

export const fitPlane = defineStep({
  summary: "Finds the largest plane, and leaves its points out of later steps",
  options: FIT_PLANE_OPTIONS,
  takes: CLOUDS,
  gives: "same",
  cost: "ground",
  async run(cloud, options, run) {
    const { standing } = cloud;
    const { normal, offset, inliers } = await run.hostEngine.fitPlane(sceneOf(cloud, standing), {
      ...options,
      ...run.call,
    });
    run.report({ facts: { plane: [...normal, offset], inliers: countSet(inliers) } });
    if (normal[2] < LEVEL_ENOUGH && !standing && options.maxTilt === undefined) {
      const tilt = Math.round((Math.acos(normal[2]) * 180) / Math.PI);
      run.hint(
        (name) =>
          `the largest plane is tilted by ${tilt}°: if z is up, ${name("maxTilt")} 20 takes the floor`,
      );
    }
    return { ...cloud, standing: inBoth(inverted(inliers), standing) };
  },
});
