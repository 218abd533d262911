// The step of pipelines.
import { defineStep } from "../../pipeline/step.js";
import { FOREGROUNDS, table, unitColumn } from "../../pipeline/values.js";

export const gaps = defineStep({
  summary: "Makes a table of each label's nearest other label, and the distance to it",
  options: {},
  takes: FOREGROUNDS,
  gives: "table",
  cost: "distance",
  async run(grid, _, { engine, call }) {
    const { count, ...columns } = await engine.gaps(grid.pixels, call);
    return table({ ...columns, ...unitColumn(grid, count) });
  },
});
