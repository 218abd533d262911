// The step of pipelines.
import { required } from "../../core/declarations.js";
import type { Value } from "../../core/mask.js";
import { defineStep, result, type StepRun } from "../../pipeline/step.js";
import { counted } from "../../pipeline/text.js";
import { derived, GRIDS, type Pixels } from "../../pipeline/values.js";
import { WATERSHED_OPTIONS } from "./plan.js";

async function hintAtUnseeded(within: Pixels, parts: Pixels, run: StepRun): Promise<void> {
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

export const watershed = defineStep({
  summary: "Floods a relief from seeds, and spreads their values",
  options: {
    seeds: required(result("grid", "The pixels that are not 0 start the flood.")),
    ...WATERSHED_OPTIONS,
  },
  takes: GRIDS,
  gives: "labels",
  cost: "flood",
  async run(relief, { seeds, within, ...options }, run) {
    const parts = await run.engine.watershed(relief.pixels, seeds.pixels, {
      ...options,
      within: within?.pixels,
      ...run.call,
    });
    if (within?.components) await hintAtUnseeded(within.pixels, parts, run);
    return derived(relief, parts);
  },
});
