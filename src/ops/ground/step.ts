// The step of pipelines.
import { described, finite, required } from "../../core/declarations.js";
import { allocateForLoop, forRanges } from "../../cpu/loops.js";
import { refuseDegrees } from "../../io/crs/degrees.js";
import { groundOf } from "../../io/survey/ground.js";
import { positionsOf, sceneOf, withAttributes } from "../../pipeline/clouds.js";
import { defineStep, type StepRun } from "../../pipeline/step.js";
import { counted, countSet, withCommas } from "../../pipeline/text.js";
import { previewGround } from "../../pipeline/top-views.js";
import { CLOUDS, sizeOf } from "../../pipeline/values.js";
import { checkClassOptions, CLASS_OPTIONS, type Ground, GROUND_OPTIONS } from "./plan.js";

export function reportGround(points: number, count: number, run: Pick<StepRun, "report">): void {
  run.report({
    facts: { points, ground: count },
    summary: `${withCommas(count)} of ${counted(points, "point")} are ground`,
  });
}

export const ground = defineStep({
  summary:
    "Finds the ground, and adds the attributes ground and height. The defaults are in metres, and are converted to the unit of the CRS",
  options: {
    ...GROUND_OPTIONS,
    ...CLASS_OPTIONS,
  },
  takes: CLOUDS,
  gives: "annotated",
  cost: "ground",
  check: checkClassOptions,
  async run(cloud, { reclassify, useClass, ...options }, run) {
    const heights = await import("../../pipeline/ground-heights.js");
    const [positions, points, { file }] = [positionsOf(cloud), sizeOf(cloud), cloud];
    let found: Ground;
    let keepsClass: Uint8Array | undefined;
    if (useClass) {
      refuseDegrees(file);
      const isGround = heights.groundOfClasses(file, positions, useClass);
      if (!isGround.includes(1)) throw heights.noneInClasses(useClass);
      found = await run.hostEngine.ground(file.positions, { isGround, ...run.call });
      keepsClass = new Uint8Array(points).fill(1);
    } else {
      found = await groundOf(
        run.hostEngine,
        { positions, meta: file.meta },
        { ...options, ...run.call },
      );
      keepsClass = heights.missingOf(found.height);
      const { signal } = run.call;
      if (keepsClass.includes(1) && found.isGround.includes(1))
        await heights.completeHeights(run.hostEngine, file.positions, found, keepsClass, {
          signal,
        });
    }
    reportGround(points, countSet(found.isGround), run);
    const more = {
      reclassifies: reclassify,
      keepsClass,
      draw: () => previewGround(positions, found),
    };
    return withAttributes(cloud, { ground: found.isGround, height: found.height }, more);
  },
});

function flagHigher(
  first: number,
  end: number,
  least: number,
  isGround: Uint8Array,
  height: Float32Array,
  standing: Uint8Array,
): void {
  for (let point = first; point < end; point++)
    standing[point] = Number(height[point] > least) & (1 - isGround[point]);
}

function higherThan(least: number, isGround: Uint8Array, height: Float32Array): Uint8Array {
  const standing = allocateForLoop("uint8", height.length);
  forRanges(height.length, flagHigher, least, isGround, height, standing);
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
