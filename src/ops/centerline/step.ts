// The step of pipelines.
import { captionOf } from "../../pipeline/grid-options.js";
import { geometryToWrite } from "../../pipeline/placement.js";
import { defineStep } from "../../pipeline/step.js";
import { rounded } from "../../pipeline/text.js";
import { FOREGROUNDS, unitOf } from "../../pipeline/values.js";
import { CENTERLINE_OPTIONS } from "./plan.js";

export const centerline = defineStep({
  summary: "Finds one smooth line along the middle of a tube, with the radius at each point",
  options: CENTERLINE_OPTIONS,
  takes: FOREGROUNDS,
  gives: "lines",
  cost: "flood",
  async run(grid, { from, to, ...mask }, run) {
    const ends = { from: from?.pixels, to: to?.pixels };
    const line = await run.engine.centerline(grid.pixels, { ...mask, ...ends, ...run.call });
    const [{ length }, radii] = [line, line.radii.toSorted()];
    const count = radii.length;
    if (count === 0)
      run.hint((name) => `nothing is foreground: check ${name("threshold")} and ${name("invert")}`);
    const [minRadius = 0, maxRadius = 0] = [radii[0], radii.at(-1)];
    const medianRadius = count && (radii[(count - 1) >> 1] + radii[count >> 1]) / 2;
    const counts = { branches: Number(count > 1), junctions: 0, ends: count > 1 ? 2 : 0 };
    run.report({
      facts: { ...counts, length, medianRadius, minRadius, maxRadius },
      summary:
        `a centreline of ${rounded(length)} ${unitOf(grid)}, with a median radius of ${rounded(medianRadius)}, ` +
        `from ${rounded(minRadius)} to ${rounded(maxRadius)}, in ${captionOf(grid, run)}`,
    });
    return { kind: "lines" as const, lines: line, like: geometryToWrite(grid) };
  },
});
