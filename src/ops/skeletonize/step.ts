// The step of pipelines.
import { captionOf, hasSeveralValues } from "../../pipeline/grid-options.js";
import { defineStep, type StepRun } from "../../pipeline/step.js";
import { derived, edited, FOREGROUNDS, type Pixels } from "../../pipeline/values.js";
import { SKELETONIZE_OPTIONS } from "./plan.js";

/** The pieces of background that do not reach the frame. */
async function countCavities(skeleton: Pixels, { engine }: StepRun): Promise<number> {
  const { count, boxMin, boxMax } = await engine.regions(skeleton, {
    invert: true,
    connectivity: 6,
  });
  const isInside = (row: number): boolean =>
    skeleton.shape.every(
      (side, axis) => boxMin[3 * row + axis] > 0 && boxMax[3 * row + axis] < side - 1,
    );
  return [...Array(count).keys()].filter(isInside).length;
}

export const skeletonize = defineStep({
  summary:
    "Thins the foreground to curves along its middle, label by label where there are several",
  options: SKELETONIZE_OPTIONS,
  takes: FOREGROUNDS,
  gives: "grid",
  cost: "flood",
  async run(grid, options, run) {
    const perLabel = options.perLabel ?? (await hasSeveralValues(grid, options, run));
    const pixels = run.own(
      await run.engine.skeletonize(grid.pixels, { ...options, perLabel, ...run.call }),
    );
    const cavities = pixels.shape.length === 3 ? await countCavities(pixels, run) : undefined;
    if (cavities) {
      run.hint(
        (name) =>
          `the foreground has ${cavities === 1 ? "1 cavity" : `${cavities} cavities`}, and the skeleton keeps a shell around each: ` +
          `if they are flaws, add ${name("closing")} and ${name("fillHoles")}`,
      );
    }
    run.report({ facts: { cavities }, summary: `the skeleton of ${captionOf(grid, run)}` });
    return perLabel ? edited(grid, pixels) : derived(grid, pixels);
  },
});
