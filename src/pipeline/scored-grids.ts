// The true and the found labels, as the steps that score them take them.
import { refuseFractions } from "./grid-options.js";
import type { StepRun } from "./step.js";
import type { GridValue, Pixels } from "./values.js";

/** Programs mark the foreground of a mask with one of these. Any other number may be a class. */
const MASK_VALUES = [1, 255, 65535];

/** Two masks are one class, even if they were saved with different numbers. */
export async function scoredPixels(grids: readonly GridValue[], run: StepRun): Promise<Pixels[]> {
  const values = [];
  for (const grid of grids) {
    await refuseFractions(grid, run);
    const { min, max } = await run.engine.extremes(grid.pixels, { background: 0 });
    values.push(min === max ? Number(min) : NaN);
    if (min > max && run.facts.threshold !== undefined)
      run.hint(
        (name) =>
          `${name("threshold")} applies to both grids, and has left nothing of ${grid.path}`,
      );
  }
  const pixels = grids.map((grid) => grid.pixels);
  if (values[0] === values[1] || !values.every((value) => MASK_VALUES.includes(value)))
    return pixels;
  run.hint(`the masks have the values ${values.join(" and ")}, and both are scored as 1`);
  for (const [at, mask] of pixels.entries())
    pixels[at] = run.own(await run.engine.relabel(mask, { binary: true }));
  return pixels;
}
