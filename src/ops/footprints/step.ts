// The step of pipelines.
import { invalid } from "../../core/errors.js";
import { areasOf } from "../../core/outlines.js";
import type { GridMeta } from "../../io/types.js";
import { defineStep, result } from "../../pipeline/step.js";
import { counted } from "../../pipeline/text.js";
import { FOOTPRINTS_OPTIONS } from "./plan.js";

export const footprints = defineStep({
  summary: "Gives the polygons that each cluster covers, seen from above, with their area",
  options: {
    ...FOOTPRINTS_OPTIONS,
    table: result(
      "table",
      "A table of the clusters, whose columns become each feature's properties.",
    ),
  },
  takes: ["annotated"],
  gives: "outlines",
  cost: "cluster",
  async run({ clusters, file }, { radius, table }, run) {
    if (!clusters) throw invalid("this takes the result of cluster");
    const outlines = await run.hostEngine.footprints(clusters, file, {
      radius,
      ...run.call,
    });
    const area = areasOf(outlines);
    const bare = area.filter((own) => own === 0).length;
    if (bare > 0) {
      run.hint(
        (name) =>
          `the footprint of ${counted(bare, "cluster")} is empty: the points are few, lie on a line, or need a larger ${name("radius")}`,
      );
    }
    const polygons = outlines.ringOffsets.length - 1;
    const holes = outlines.pointOffsets.length - 1 - polygons;
    run.report({ facts: { polygons, holes, area: area.reduce((sum, own) => sum + own, 0) } });
    const like = { shape: [], meta: outlines.meta as GridMeta };
    const properties = { label: outlines.label, ...table?.columns, area };
    return { kind: "outlines" as const, outlines, like, properties };
  },
});
