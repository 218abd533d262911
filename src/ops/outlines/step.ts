// The step of pipelines.
import { geometryToWrite } from "../../pipeline/placement.js";
import { defineStep, result } from "../../pipeline/step.js";
import { FOREGROUNDS } from "../../pipeline/values.js";

export const outlines = defineStep({
  summary: "Traces the polygons of an image's labels",
  options: {
    table: result(
      "table",
      "A table of the labels, whose columns become each feature's properties in GeoJSON.",
    ),
  },
  takes: FOREGROUNDS,
  gives: "outlines",
  cost: "label",
  run: async (grid, { table }, { engine, call }) => ({
    kind: "outlines" as const,
    outlines: await engine.outlines(grid.pixels, call),
    like: geometryToWrite(grid),
    properties: table?.columns,
  }),
});
