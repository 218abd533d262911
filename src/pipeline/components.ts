// What the steps that find objects have in common.
import type { ComponentOptions, Labels } from "../label/plan.js";
import { captionOf } from "./grid-options.js";
import type { StepRun } from "./step.js";
import { counted } from "./text.js";
import { derived, type GridValue, type Pixels } from "./values.js";

export function reportComponents(grid: GridValue, count: number, run: StepRun): void {
  if (count === 0)
    run.hint(
      (name) =>
        `nothing is foreground: check ${name("threshold")}, ${name("invert")} and ${name("minSize")}`,
    );
  run.report({
    facts: { count },
    summary: `${counted(count, "component")} in ${captionOf(grid, run)}`,
  });
}

/** Labels whose numbers are new, and each of which is connected. */
export function numbered(
  grid: GridValue,
  { labels, count }: Labels<Pixels>,
  { connectivity, periodic }: ComponentOptions,
  run: StepRun,
): GridValue {
  reportComponents(grid, count, run);
  return derived(grid, labels, {
    isNumbered: true,
    components: { pixels: labels, options: { connectivity, periodic }, isNumbered: true },
  });
}
