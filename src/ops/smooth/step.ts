// The step of pipelines.
import { defineStep } from "../../pipeline/step.js";
import { derived, GRIDS } from "../../pipeline/values.js";
import { SMOOTH_OPTIONS } from "./plan.js";

export const smooth = defineStep({
  summary: "Blurs by a Gaussian",
  options: SMOOTH_OPTIONS,
  takes: GRIDS,
  gives: "grey",
  cost: "smooth",
  flags: { group: "filter", order: 20, names: { smooth: "sigma" } },
  run: async (grid, options, { engine, call }) =>
    derived(grid, await engine.smooth(grid.pixels, { ...options, ...call })),
});
