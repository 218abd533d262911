// The step of pipelines.
import { required } from "../../core/declarations.js";
import { scoredPixels } from "../../pipeline/scored-grids.js";
import { defineStep, result } from "../../pipeline/step.js";
import { counted, rounded } from "../../pipeline/text.js";
import { FOREGROUNDS, geometryOf, type Pixels, table, unitColumn } from "../../pipeline/values.js";
import { COMPARE_MASKS_OPTIONS } from "./plan.js";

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
    const [one, other] = await scoredPixels([truth, found], run);
    const { count, meanSurface, surfaceDice, ...scores } = await run.engine.compareMasks(
      one,
      other,
      { tolerance, ...run.call },
    );
    const { label, dice, iou, hausdorff, hausdorff95, precision, recall } = scores;
    const measured = truth.pixels.spacing ? truth : found;
    const { spacing, meta } = geometryOf(measured);
    const meanDice = count > 0 ? dice.reduce((sum, value) => sum + value) / count : 1;
    // Two masks have one label each, and their objects are their components.
    const areMasks = [scores.truthVolume, scores.foundVolume].every(
      (volumes) => volumes.filter(Boolean).length <= 1,
    );
    const componentsOf = async (pixels: Pixels): Promise<Pixels> =>
      run.own((await run.engine.label(pixels, { signal: run.call.signal })).labels);
    const { matched, missed, extra, f1 } = areMasks
      ? (await import("./scores.js")).objectsOf(
          await run.engine.overlaps(await componentsOf(one), await componentsOf(other)),
        )
      : scores.objects;
    if (!areMasks && matched > 2 * iou.filter((share) => share > 0.5).length)
      run.hint(
        "Dice pairs labels of the same number, but these objects match under different numbers: go by F1",
      );
    run.report({
      facts: {
        other: found.path,
        spacing,
        unit: spacing && meta.unit,
        count,
        meanDice,
        ...{ matched, missed, extra, f1 },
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
      precision,
      recall,
      truth_volume: scores.truthVolume,
      found_volume: scores.foundVolume,
      found_file: Array<string>(count).fill(found.path),
    });
  },
});
