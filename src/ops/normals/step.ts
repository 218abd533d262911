// The step of pipelines.
import { invalid } from "../../core/errors.js";
import { verticalStretch } from "../../io/index.js";
import { NORMAL_NAMES } from "../../pipeline/cloud-output.js";
import { pointsOf, withAttributes } from "../../pipeline/clouds.js";
import { defineStep } from "../../pipeline/step.js";
import { counted } from "../../pipeline/text.js";
import { CLOUDS, sizeOf } from "../../pipeline/values.js";
import { NORMALS_OPTIONS } from "./plan.js";

export const NORMAL_NEIGHBORS = 16;

export const normals = defineStep({
  summary: `Fits a plane to each point's neighbours, ${NORMAL_NEIGHBORS} by default, and adds its normal and the curvature`,
  options: NORMALS_OPTIONS,
  takes: CLOUDS,
  gives: "annotated",
  cost: "nearest",
  check({ k, radius }) {
    if (k !== undefined && radius !== undefined)
      throw invalid((name) => `give either ${name("k")} or ${name("radius")}`);
  },
  async run(cloud, options, run) {
    const [points, size] = [pointsOf(cloud), sizeOf(cloud)];
    const viewpoint =
      options.viewpoint &&
      Array.from(options.viewpoint as number[], (at, axis) =>
        axis === 2 ? at * verticalStretch(cloud.file.meta) : at,
      );
    const { normals, curvature } = await run.hostEngine.normals(points, {
      ...(options.radius === undefined && { k: NORMAL_NEIGHBORS }),
      ...options,
      viewpoint,
      ...run.call,
    });
    const lonely = curvature.filter(
      (value, at) => Number.isNaN(value) && !Number.isNaN(points.positions[3 * at]),
    ).length;
    if (lonely > 0) run.hint(`${counted(lonely, "point")} had too few neighbours, and got NaN`);
    const count = size - curvature.filter(Number.isNaN).length;
    run.report({
      facts: { points: size, count },
      summary: `${counted(count, "normal")} for ${counted(size, "point")}`,
    });
    const parts = NORMAL_NAMES.ply.map(
      (name, axis) => [name, curvature.map((_, at) => normals[3 * at + axis])] as const,
    );
    return withAttributes(cloud, { ...Object.fromEntries(parts), curvature });
  },
});
