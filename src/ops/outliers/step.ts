// The step of pipelines.
import { described, flag, positive } from "../../core/declarations.js";
import { invalid } from "../../core/errors.js";
import { excludedPoints } from "../../io/survey/excluded.js";
import { strayPoints } from "../../io/survey/stray-points.js";
import { inBoth, inverted } from "../../io/survey/masks.js";
import { cropped, pointsOf, withAttributes, withPoints } from "../../pipeline/clouds.js";
import { defineStep } from "../../pipeline/step.js";
import { counted, countSet } from "../../pipeline/text.js";
import { CLOUDS, sizeOf } from "../../pipeline/values.js";
import { OUTLIERS_OPTIONS } from "./plan.js";

export const outliers = defineStep({
  summary:
    "Removes the points that lie far off the surfaces around them. With k or deviations it takes PCL's statistical rule, and with radius a count of neighbours",
  options: {
    ratio: described(
      positive(),
      "An outlier's neighbours are this many times as far as is usual. The default is 3.",
    ),
    ...OUTLIERS_OPTIONS,
    mark: described(flag(), "Keeps every point, and adds the attribute outlier."),
  },
  takes: CLOUDS,
  gives: "same",
  cost: "nearest",
  check(options) {
    const rules = [["ratio"], ["k", "deviations"], ["radius"]].flatMap(
      (names) => names.find((name) => name in options) ?? [],
    );
    if (rules.length > 1)
      throw invalid(
        (name) => `${rules.map(name).join(" and ")} belong to different rules: give only one`,
      );
    if ("minNeighbors" in options && !("radius" in options)) {
      throw invalid(
        (name) => `${name("minNeighbors")} counts within a distance: give ${name("radius")} too`,
      );
    }
  },
  async run(input, { ratio, mark, ...rule }, { hostEngine, call, report }) {
    const cloud = cropped(input);
    const [points, size, excluded] = [
      pointsOf(cloud),
      sizeOf(cloud),
      excludedPoints(cloud.file, cloud.where),
    ];
    const found = await (Object.keys(rule).length === 0
      ? strayPoints(hostEngine, points, { ratio, ...call })
      : hostEngine.outliers(points, {
          ...(rule.radius === undefined && { k: 16 }),
          ...rule,
          ...call,
        }));
    const outlier = inBoth(found, excluded && inverted(excluded))!;
    const count = countSet(outlier);
    report({
      facts: { points: size, kept: size - count, outliers: count },
      summary: `${mark ? "marked" : "removed"} ${counted(count, "outlier")} among ${counted(size, "point")}`,
    });
    return mark ? withAttributes(cloud, { outlier }) : withPoints(cloud, inverted(outlier));
  },
});
