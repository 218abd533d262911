// The step of pipelines.
import { defineStep } from "../../pipeline/step.js";
import { FOREGROUNDS, table, unitColumn } from "../../pipeline/values.js";
import { CONTACTS_OPTIONS } from "./plan.js";

export const contacts = defineStep({
  summary: "Makes a table with a row for each two labels that touch",
  options: CONTACTS_OPTIONS,
  takes: FOREGROUNDS,
  gives: "table",
  cost: "label",
  async run(grid, options, run) {
    const { count, a, b, pairs, area } = await run.engine.contacts(grid.pixels, {
      ...options,
      ...run.call,
    });
    run.report({ facts: { contacts: count } });
    return table({ a, b, pairs, area, ...unitColumn(grid, count) });
  },
});
