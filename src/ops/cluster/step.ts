// The step of pipelines.
import { described, flag, type OptionsOf } from "../../core/declarations.js";
import { invalid, type OptionNamer } from "../../core/errors.js";
import { checkSizeRange } from "../../core/options.js";
import { clusterColumns } from "../../io/result-columns.js";
import { spreadLabels } from "../../io/survey/masks.js";
import { isLas } from "../../pipeline/cloud-output.js";
import { activePointsOf, sceneOf, withAttributes } from "../../pipeline/clouds.js";
import { defineStep, type StepRun } from "../../pipeline/step.js";
import { counted, withCommas } from "../../pipeline/text.js";
import { previewClusters } from "../../pipeline/top-views.js";
import { CLOUDS, table } from "../../pipeline/values.js";
import { CLUSTER_OPTIONS } from "./plan.js";

export function reportClusters(
  { radius, minPoints = 1, minSize = 1, maxSize }: OptionsOf<typeof CLUSTER_OPTIONS>,
  { points, count, noise }: { points: number; count: number; noise: number },
  run: Pick<StepRun, "hint" | "report">,
): void {
  const limits = Object.entries({
    minPoints: minPoints > 1 && minPoints,
    minSize: minSize > 1 && minSize,
    maxSize,
  }).filter(([, value]) => typeof value === "number");
  const unit = (name: OptionNamer): string =>
    `${name("radius")} ${radius} is in the cloud's own unit`;
  if (points > 1 && count === points)
    run.hint((name) => `no cluster has two points: ${unit(name)}`);
  else if (points > 1 && noise === points && limits.length > 0) {
    run.hint(
      (name) =>
        `no cluster meets ${limits.map(([option, value]) => `${name(option)} ${value}`).join(" and ")}, so all points are noise: ${unit(name)}`,
    );
  }
  run.report({
    facts: { points, count, noise },
    summary: `${counted(count, "cluster")} in ${counted(points, "point")}, ${withCommas(noise)} as noise`,
  });
}

/** The number of points with each label, from 0 to `count`. */
function histogramOf(labels: Uint32Array, count: number): Uint32Array {
  const sizes = new Uint32Array(count + 1);
  for (let at = 0; at < labels.length; at++) sizes[labels[at]]++;
  return sizes;
}

export const cluster = defineStep({
  summary:
    "Groups the points that lie within a radius of each other, and adds the attribute cluster",
  options: CLUSTER_OPTIONS,
  takes: CLOUDS,
  gives: "annotated",
  cost: "cluster",
  check: checkSizeRange,
  async run(cloud, options, run) {
    const { points, active } = activePointsOf(cloud);
    const found = await run.hostEngine.cluster(points, { ...options, ...run.call });
    const clusters = { ...found, labels: spreadLabels(found.labels, active) };
    const { labels, count } = clusters;
    const sizes = histogramOf(found.labels, count);
    const noise = sizes[0] + labels.length - found.labels.length;
    const share = sizes.subarray(1).reduce((a, b) => Math.max(a, b), 0) / labels.length;
    // In a survey, the ground joins all that stands on it.
    if (
      isLas(cloud.file.meta.format) &&
      !cloud.standing &&
      !cloud.chosen &&
      labels.length > 1 &&
      share > 0.5
    ) {
      run.hint(
        (name) =>
          `one cluster has ${Math.floor(100 * share)}% of the points: if the ground joins what stands ` +
          `on it, add ${name("aboveGround")} 2, which clusters only what is higher than 2`,
      );
    }
    reportClusters(options, { points: labels.length, count, noise }, run);
    return withAttributes(
      cloud,
      { cluster: labels },
      { clusters, draw: () => previewClusters(sceneOf(cloud), labels) },
    );
  },
});

export const measureClusters = defineStep({
  summary: "Makes a table with a row for each cluster",
  options: { boxes: described(flag(), "Adds each cluster's upright box of least area.") },
  takes: ["annotated"],
  gives: "table",
  run({ clusters, file }, options) {
    if (!clusters) throw invalid("this takes the result of cluster");
    return table(clusterColumns(clusters, file.positions, options));
  },
});
