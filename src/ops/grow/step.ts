// The step of pipelines.
import { invalid } from "../../core/errors.js";
import type { Value } from "../../core/mask.js";
import { checkSizeRange } from "../../core/options.js";
import { SIZE_OPTIONS } from "../../label/plan.js";
import { hintAtUnseeded } from "../../pipeline/components.js";
import { captionOf, hintAtMask, refuseGrey } from "../../pipeline/grid-options.js";
import { defineStep, result } from "../../pipeline/step.js";
import { counted } from "../../pipeline/text.js";
import { derived, FOREGROUNDS } from "../../pipeline/values.js";
import { GROW_OPTIONS } from "./plan.js";

export const grow = defineStep({
  summary: "Grows each seed into one object, under the seed's number",
  options: {
    seeds: result(
      "grid",
      "The seeds, if the step's input is the foreground that they grow within. The result then lies as the input does.",
    ),
    ...GROW_OPTIONS,
    ...SIZE_OPTIONS,
  },
  takes: FOREGROUNDS,
  gives: "labels",
  cost: "flood",
  check(options) {
    checkSizeRange(options);
    if (options.seeds && options.within)
      throw invalid(
        (name) => `with ${name("seeds")} the input is the foreground: leave out ${name("within")}`,
      );
  },
  async run(grid, { seeds = grid, along, minSize = 0, maxSize = Infinity, ...given }, run) {
    const { within = seeds === grid ? undefined : grid, ...options } = given;
    const { engine, call, own } = run;
    refuseGrey(seeds);
    const grids = { within: within?.pixels, along: along?.pixels };
    let pixels = own(await engine.grow(seeds.pixels, { ...options, ...grids, ...call }));
    if (within?.components) await hintAtUnseeded(within.pixels, pixels, run);
    const { label, size } = await engine.measure(pixels);
    const keep = Array.from<Value>(label).filter(
      (_, row) => minSize <= size[row] && size[row] <= maxSize,
    );
    if (keep.length < label.length) pixels = await engine.relabel(pixels, { keep });
    await hintAtMask(seeds, label, run);
    run.report({
      facts: { count: keep.length },
      summary: `${counted(keep.length, "object")} from seeds in ${captionOf(grid, run)}`,
    });
    return derived(grid, pixels, { isNumbered: seeds.isNumbered });
  },
});
