// What the steps that find objects have in common.
import type { Value } from "../core/mask.js";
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

/** Says how many of the components of `within` have none of `parts` in them. */
export async function hintAtUnseeded(within: Pixels, parts: Pixels, run: StepRun): Promise<void> {
  const { a, b } = await run.engine.overlaps(within, parts);
  const [count, seeded] = [a.filter(Boolean), a.filter((label, at) => !!label && !!b[at])].map(
    (labels) => new Set<Value>(labels).size,
  );
  if (seeded === 0)
    run.hint(
      (name) => `no seed lies in the foreground: check ${name("seeds")} and ${name("threshold")}`,
    );
  else if (seeded < count)
    run.hint(`${count - seeded} of ${counted(count, "component")} had no seed, and got no label`);
}
