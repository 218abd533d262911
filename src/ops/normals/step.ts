// The step of pipelines.
import type { Coordinates } from "../../core/cloud.js";
import { invalid } from "../../core/errors.js";
import { forRanges, totalOf } from "../../cpu/loops.js";
import { componentOf } from "../../cpu/rows.js";
import { verticalStretch } from "../../io/crs/stretch.js";
import { NORMAL_NAMES } from "../../pipeline/cloud-output.js";
import { pointsOf, withAttributes } from "../../pipeline/clouds.js";
import { defineStep } from "../../pipeline/step.js";
import { counted } from "../../pipeline/text.js";
import { CLOUDS, sizeOf } from "../../pipeline/values.js";
import { NORMALS_OPTIONS } from "./plan.js";

export const NORMAL_NEIGHBORS = 16;

/** Counts the points without a normal, and those of them that took part but had too few neighbours. */
function countInRange(
  first: number,
  end: number,
  curvature: Float32Array,
  positions: Coordinates,
): number[] {
  let [unfitted, lonely] = [0, 0];
  for (let point = first; point < end; point++) {
    if (!Number.isNaN(curvature[point])) continue;
    unfitted++;
    if (!Number.isNaN(positions[3 * point])) lonely++;
  }
  return [unfitted, lonely];
}

function countUnfitted(
  curvature: Float32Array,
  positions: Coordinates,
): { unfitted: number; lonely: number } {
  const counts = forRanges(curvature.length, countInRange, curvature, positions);
  return { unfitted: totalOf(counts), lonely: totalOf(counts, 1) };
}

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
    const { unfitted, lonely } = countUnfitted(curvature, points.positions);
    if (lonely > 0) run.hint(`${counted(lonely, "point")} had too few neighbours, and got NaN`);
    const count = size - unfitted;
    run.report({
      facts: { points: size, count },
      summary: `${counted(count, "normal")} for ${counted(size, "point")}`,
    });
    const parts = [0, 1, 2]
      .map((axis) => componentOf(normals, 3, axis))
      .map((values, axis) => [NORMAL_NAMES.ply[axis], values] as const);
    return withAttributes(cloud, { ...Object.fromEntries(parts), curvature });
  },
});
