// The step of pipelines.
import { defineStep } from "../../pipeline/step.js";
import { derived, GRIDS } from "../../pipeline/values.js";
import { SUBTRACT_BACKGROUND_OPTIONS } from "./plan.js";

export const subtractBackground = defineStep({
  summary: "Evens out the light, by a box that must not fit into an object",
  options: SUBTRACT_BACKGROUND_OPTIONS,
  takes: GRIDS,
  gives: "grey",
  cost: "smooth",
  flags: {
    group: "filter",
    order: 30,
    names: { subtractBackground: "radius", lightBackground: "light" },
  },
  run: async (grid, options, { engine, call }) =>
    derived(grid, await engine.subtractBackground(grid.pixels, { ...options, ...call })),
});
