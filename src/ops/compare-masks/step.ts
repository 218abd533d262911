// The step of pipelines.
import { required } from "../../core/declarations.js";
import { dtypeOf, isFloat } from "../../core/dtype.js";
import { invalid } from "../../core/errors.js";
import { defineStep, result, type StepRun } from "../../pipeline/step.js";
import { counted, rounded } from "../../pipeline/text.js";
import {
  FOREGROUNDS,
  geometryOf,
  type GridValue,
  table,
  unitColumn,
} from "../../pipeline/values.js";
import { COMPARE_MASKS_OPTIONS } from "./plan.js";

/** Each of a map's values would count as a label of its own. */
async function refuseFractions(grid: GridValue, run: StepRun): Promise<void> {
  const { data } = grid.asRead ?? {};
  if (!data || !isFloat(dtypeOf(data))) return;
  const fraction = ((await run.toHost(grid)).data as Float64Array).find(
    (value) => value % 1 > 0 || value % 1 < 0,
  );
  if (fraction === undefined) return;
  throw invalid(
    (name) =>
      `${grid.path} has fractional values, such as ${rounded(fraction)}, and so no labels: give a ${name("threshold")}`,
  );
}

export const compareMasks = defineStep({
  summary:
    "Scores the labels that were found against these true ones, in a table with a row for each",
  options: {
    with: required(result("grid", "The labels that were found.")),
    ...COMPARE_MASKS_OPTIONS,
  },
  takes: FOREGROUNDS,
  gives: "table",
  cost: "distance",
  async run(truth, { with: found, tolerance }, run) {
    for (const grid of [truth, found]) await refuseFractions(grid, run);
    const { count, objects, meanSurface, surfaceDice, ...scores } = await run.engine.compareMasks(
      truth.pixels,
      found.pixels,
      { tolerance, ...run.call },
    );
    const { label, dice, iou, hausdorff, hausdorff95 } = scores;
    const measured = truth.pixels.spacing ? truth : found;
    const { spacing, meta } = geometryOf(measured);
    const meanDice = count > 0 ? dice.reduce((sum, value) => sum + value) / count : 1;
    const { matched, missed, extra, f1 } = objects;
    run.report({
      facts: {
        other: found.path,
        spacing,
        unit: spacing && meta.unit,
        count,
        meanDice,
        ...objects,
      },
      summary:
        `mean Dice ${rounded(meanDice)} over ${counted(count, "label")} with ${found.path}; as objects, ` +
        `${matched} matched, ${missed} missed and ${extra} extra: F1 ${rounded(f1)}`,
    });
    return table({
      label,
      dice,
      iou,
      hausdorff,
      hausdorff95,
      mean_surface: meanSurface,
      surface_dice: surfaceDice,
      ...unitColumn(measured, count),
    });
  },
});
