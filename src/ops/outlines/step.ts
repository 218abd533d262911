// The step of pipelines.
import { geometryToWrite } from "../../pipeline/placement.js";
import { defineStep } from "../../pipeline/step.js";
import { FOREGROUNDS } from "../../pipeline/values.js";

export const outlines = defineStep({
  summary: "Traces the polygons of an image's labels",
  options: {},
  takes: FOREGROUNDS,
  gives: "outlines",
  cost: "label",
  run: async (grid, _, { engine, call }) => ({
    kind: "outlines" as const,
    outlines: await engine.outlines(grid.pixels, call),
    like: geometryToWrite(grid),
  }),
});
