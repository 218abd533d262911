// The step of pipelines.
import { described, required } from "../../core/declarations.js";
import { valueRange } from "../../core/mask.js";
import { defineStep, result } from "../../pipeline/step.js";
import { CLOUDS } from "../../pipeline/values.js";

export const compareMesh = defineStep({
  summary:
    "Adds each point's distance to a mesh, which is negative inside, and checks it against a tolerance",
  options: {
    with: required(result("cloud", "The mesh.")),
    tolerance: described(valueRange(), "The distances to a mesh that pass, such as -0.2:0.2."),
  },
  takes: CLOUDS,
  gives: "annotated",
  cost: "nearest",
  readsFaces: true,
  run: async (scan, options, run) =>
    (await import("../../pipeline/deviations.js")).compareWithMesh(
      scan,
      options.with,
      options.tolerance?.map(Number),
      run,
    ),
});
