// The step of pipelines.
import { described, finite, flag, required } from "../../core/declarations.js";
import { groundOf } from "../../io/index.js";
import { positionsOf, sceneOf, withAttributes } from "../../pipeline/clouds.js";
import { defineStep } from "../../pipeline/step.js";
import { counted, countSet, withCommas } from "../../pipeline/text.js";
import { previewGround } from "../../pipeline/top-views.js";
import { CLOUDS, sizeOf } from "../../pipeline/values.js";
import { GROUND_OPTIONS } from "./plan.js";

export const ground = defineStep({
  summary:
    "Finds the ground, and adds the attributes ground and height. The defaults are in metres, and are converted to the unit of the CRS",
  options: {
    ...GROUND_OPTIONS,
    reclassify: described(
      flag(),
      "In LAS, lets points of every class become ground, and not only those of 0 and 1.",
    ),
  },
  takes: CLOUDS,
  gives: "annotated",
  cost: "ground",
  async run(cloud, { reclassify, ...options }, run) {
    const [positions, points] = [positionsOf(cloud), sizeOf(cloud)];
    const found = await groundOf(
      run.hostEngine,
      { positions, meta: cloud.file.meta },
      { ...options, ...run.call },
    );
    const count = countSet(found.isGround);
    run.report({
      facts: { points, ground: count },
      summary: `${withCommas(count)} of ${counted(points, "point")} are ground`,
    });
    const more = { reclassifies: reclassify, draw: () => previewGround(positions, found) };
    return withAttributes(cloud, { ground: found.isGround, height: found.height }, more);
  },
});

function higherThan(least: number, isGround: Uint8Array, height: Float32Array): Uint8Array {
  const standing = new Uint8Array(height.length);
  for (let point = 0; point < standing.length; point++) {
    standing[point] = Number(height[point] > least) & (1 - isGround[point]);
  }
  return standing;
}

export const aboveGround = defineStep({
  summary: "Leaves the ground, and what is low above it, out of later steps",
  options: {
    height: described(
      required(finite()),
      "The points that stay are higher than this above the ground.",
    ),
  },
  takes: CLOUDS,
  gives: "same",
  cost: "ground",
  async run(cloud, options, run) {
    const scene = { positions: sceneOf(cloud, cloud.standing), meta: cloud.file.meta };
    const { isGround, height } = await groundOf(run.hostEngine, scene, run.call);
    run.report({ facts: { ground: countSet(isGround) } });
    return { ...cloud, standing: higherThan(options.height, isGround, height) };
  },
});
