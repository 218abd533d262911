// The step of pipelines.
import { required } from "../../core/declarations.js";
import { strided } from "../../io/cloud/columns.js";
import { scoredPixels } from "../../pipeline/scored-grids.js";
import { defineStep, result } from "../../pipeline/step.js";
import { rounded } from "../../pipeline/text.js";
import { FOREGROUNDS, table, unitColumn } from "../../pipeline/values.js";
import { MATCH_OBJECTS_OPTIONS } from "./plan.js";

export const matchObjects = defineStep({
  summary: "Pairs the objects that were found with these true ones, in a table with a row for each",
  options: {
    with: required(result("grid", "The labels that were found.")),
    ...MATCH_OBJECTS_OPTIONS,
  },
  takes: FOREGROUNDS,
  gives: "table",
  cost: "distance",
  async run(truth, { with: found, ...options }, run) {
    const [one, other] = await scoredPixels([truth, found], run);
    const { objects, ...scores } = await run.engine.matchObjects(one, other, {
      ...options,
      ...run.call,
    });
    const { matched, missed, extra, f1, panopticQuality, lesionDice } = scores;
    // An earlier step may have matched whole labels, whatever their numbers.
    if (!options.instances && !options.minIou && Number(run.facts.matched) > 2 * matched)
      run.hint(
        (name) =>
          `objects match only within a class: give ${name("instances")} if each value is an object`,
      );
    run.report({
      facts: { other: found.path, ...scores },
      summary:
        `${matched} matched, ${missed} missed and ${extra} extra in ${found.path}: F1 ${rounded(f1)}, ` +
        `panoptic quality ${rounded(panopticQuality)}, lesion-wise Dice ${rounded(lesionDice)}`,
    });
    const { count, isFound, centroid, ...columns } = objects;
    const axes = [..."zyx"].slice(-truth.pixels.shape.length);
    return table({
      found_file: Array<string>(count).fill(found.path),
      side: Array.from(isFound, (own) => (own ? "found" : "truth")),
      ...columns,
      ...unitColumn(truth.pixels.spacing ? truth : found, count),
      ...Object.fromEntries(
        axes.map((axis, at) => [`centroid_${axis}`, strided(centroid, at, axes.length)]),
      ),
    });
  },
});
