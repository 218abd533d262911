// The step of pipelines.
import { described, required, text } from "../../core/declarations.js";
import { invalid } from "../../core/errors.js";
import { defineStep, result } from "../../pipeline/step.js";
import { edited, GRIDS } from "../../pipeline/values.js";
import { COMBINE_OPTIONS } from "./plan.js";

export const combine = defineStep({
  summary: "Keeps the values inside another grid's foreground, or outside it, and makes the rest 0",
  options: { with: required(result("grid", "The other grid.")), ...COMBINE_OPTIONS },
  takes: GRIDS,
  gives: "same",
  cost: "label",
  isPointwise: true,
  flags: {
    group: "cleanUp",
    order: 10,
    declared: {
      inside: {
        ...described(text(), "Keeps only what lies in this file's foreground."),
        placeholder: "file",
        conflicts: ["outside"],
      },
      outside: {
        ...described(text(), "Keeps only what lies outside this file's foreground."),
        placeholder: "file",
      },
    },
    toOptions(given, read) {
      const keep = given.inside === undefined ? "outside" : "inside";
      return { with: read(given[keep] as string, keep), keep };
    },
  },
  async run(grid, { with: mask, keep }, { engine, call }) {
    if (grid.rule.background)
      throw invalid((name) => `the background must be 0 here: leave out ${name("background")}`);
    return edited(grid, await engine.combine(grid.pixels, mask.pixels, { keep, ...call }));
  },
});
