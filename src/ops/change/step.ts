// The step of pipelines.
import { described, positive, required } from "../../core/declarations.js";
import { invalid, type OptionNamer } from "../../core/errors.js";
import { cropped, positionsOf, storedPointsOf, withAttributes } from "../../pipeline/clouds.js";
import { defineStep, result } from "../../pipeline/step.js";
import { counted, countSet, rounded, withCommas } from "../../pipeline/text.js";
import { previewChange } from "../../pipeline/top-views.js";
import { CLOUDS, sizeOf } from "../../pipeline/values.js";
import { CHANGE_OPTIONS } from "./plan.js";
import { countNaN, finiteStatistics } from "./statistics.js";

export const change = defineStep({
  summary:
    "Measures how far a surface has moved, by M3C2, and gives the cores with distance, uncertainty and significant",
  options: {
    after: required(result("cloud", "The later cloud.")),
    ...CHANGE_OPTIONS,
    normalRadius: described(
      positive(),
      "Normals are fitted to the points within this. The default is twice the radius.",
    ),
    maxDepth: described(
      positive(),
      "The largest change to look for. The default is five times the radius.",
    ),
  },
  takes: CLOUDS,
  gives: "annotated",
  cost: "nearest",
  async run(input, { after, cores: given, ...options }, run) {
    const [before, { radius }] = [cropped(input), options];
    const cores = given ? cropped(given) : before;
    const { distance, uncertainty, significant } = await run.hostEngine.change(
      storedPointsOf(before, run),
      storedPointsOf(cropped(after), run),
      {
        ...{ normalRadius: 2 * radius, maxDepth: 5 * radius, ...options },
        cores: given && positionsOf(cores),
        ...run.call,
      },
    );
    const size = sizeOf(cores);
    const { count: measured, min, median, max } = finiteStatistics(distance);
    const causes = (name: OptionNamer): string =>
      `the scans must overlap, and ${name("radius")}, ${name("normalRadius")} and ${name("maxDepth")} reach their points`;
    if (measured === 0) throw invalid((name) => `no change could be measured: ${causes(name)}`);
    const unknown = size - measured;
    if (unknown > size / 4)
      run.hint((name) => `${counted(unknown, "core")} got NaN: ${causes(name)}`);
    else if (countNaN(uncertainty) > size / 2) {
      run.hint(
        (name) =>
          `most cylinders have too few points to tell what is significant: give a larger ${name("radius")}`,
      );
    }
    const count = countSet(significant);
    run.report({
      facts: {
        other: after.path,
        cores: size,
        measured,
        significant: count,
        min,
        median,
        max,
      },
      summary: `${withCommas(count)} of ${counted(size, "core")} changed significantly; distances from ${rounded(min)} to ${rounded(max)}, median ${rounded(median)}`,
    });
    return withAttributes(
      cores,
      { distance, uncertainty, significant },
      { draw: () => previewChange(cores.file.positions, distance) },
    );
  },
});
