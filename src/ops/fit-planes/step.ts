// The steps of pipelines.
import { invalid } from "../../core/errors.js";
import { sceneOf, storedPointsOf, withAttributes } from "../../pipeline/clouds.js";
import { defineStep } from "../../pipeline/step.js";
import { counted, rounded, withCommas } from "../../pipeline/text.js";
import { previewClusters } from "../../pipeline/top-views.js";
import { CLOUDS, table } from "../../pipeline/values.js";
import { FIT_PLANES_OPTIONS } from "./plan.js";

export const fitPlanes = defineStep({
  summary: "Finds the largest planes one after another, and adds the attribute plane",
  options: FIT_PLANES_OPTIONS,
  takes: CLOUDS,
  gives: "annotated",
  cost: "ground",
  async run(cloud, options, run) {
    const { planes, labels } = await run.hostEngine.fitPlanes(storedPointsOf(cloud, run), {
      ...options,
      ...run.call,
    });
    const inliers = planes.reduce((sum, { size }) => sum + size, 0);
    run.report({
      facts: {
        count: planes.length,
        inliers,
        planes: planes.map(({ normal, offset }) => [...normal, offset]),
        sizes: planes.map(({ size }) => size),
      },
      summary: `${counted(planes.length, "plane")} with ${withCommas(inliers)} of ${counted(labels.length, "point")}`,
      details: planes.map(
        ({ normal, offset, size }, at) =>
          `  ${at + 1}: normal ${normal.map(rounded).join(" ")}, offset ${rounded(offset)}, ${counted(size, "point")}`,
      ),
    });
    return withAttributes(
      cloud,
      { plane: labels },
      { planes, draw: () => previewClusters(sceneOf(cloud), labels) },
    );
  },
});

export const measurePlanes = defineStep({
  summary: "Makes a table with a row for each plane",
  options: {},
  takes: ["annotated"],
  gives: "table",
  run({ planes }) {
    if (!planes) throw invalid("this takes the result of fitPlanes");
    const normals = [..."xyz"].map((name, axis) => [
      `normal_${name}`,
      planes.map(({ normal }) => normal[axis]),
    ]);
    return table({
      label: planes.map((_, row) => row + 1),
      size: planes.map(({ size }) => size),
      ...Object.fromEntries(normals),
      offset: planes.map(({ offset }) => offset),
    });
  },
});
