// The step of pipelines.
import { required } from "../../core/declarations.js";
import type { Value } from "../../core/mask.js";
import { captionOf } from "../../pipeline/grid-options.js";
import { defineStep, result } from "../../pipeline/step.js";
import { counted } from "../../pipeline/text.js";
import { FOREGROUNDS, table } from "../../pipeline/values.js";

export const overlaps = defineStep({
  summary: "Makes a table of how many pixels hold each value of this grid and each of another",
  options: { with: required(result("grid", "The other grid.")) },
  takes: FOREGROUNDS,
  gives: "table",
  cost: "label",
  isPointwise: true,
  async run(grid, options, { engine, call }) {
    const { a, b, size } = await engine.overlaps(grid.pixels, options.with.pixels, call);
    return table({ a, b, size });
  },
});

export const countChanges = defineStep({
  summary:
    "Reports how many pixels differ from an earlier grid, and how many of its labels are gone",
  options: { since: required(result("grid", "The earlier grid.")) },
  takes: FOREGROUNDS,
  gives: "same",
  cost: "label",
  isPointwise: true,
  async run(grid, { since }, run) {
    const { a, b, size } = await run.engine.overlaps(since.pixels, grid.pixels, run.call);
    const changed = size.reduce((pixels, shared, at) => pixels + (a[at] == b[at] ? 0 : shared), 0);
    const left = new Set<Value>(b);
    const lost = [...new Set<Value>(a)].filter((value) => value && !left.has(value)).length;
    const summary = `${counted(changed, "pixel")} changed and ${counted(lost, "label")} lost in ${captionOf(grid, run)}`;
    run.report({ facts: { changed, lost }, summary });
    return grid;
  },
});
