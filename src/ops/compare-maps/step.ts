// The step of pipelines.
import { required } from "../../core/declarations.js";
import { defineStep, result } from "../../pipeline/step.js";
import { GRIDS } from "../../pipeline/values.js";

export const compareMaps = defineStep({
  summary:
    "Subtracts the map from a later one, on the pixels that both have, and sums the volumes of cut and fill",
  options: { with: required(result("grid", "The later map. It may have another extent.")) },
  takes: GRIDS,
  gives: "grid",
  placesInputs: true,
  run: async (first, options, run) =>
    (await import("../../pipeline/map-difference.js")).differenceOf(first, options.with, run),
});
