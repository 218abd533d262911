// The step of pipelines.
import { described, length } from "../../core/declarations.js";
import { invalid } from "../../core/errors.js";
import { pointsOf } from "../../pipeline/clouds.js";
import { totalOf } from "../../cpu/loops.js";
import { pairsByRange } from "../../points/pair-counts.js";
import { defineStep, result, type StepOptions, type StepRun } from "../../pipeline/step.js";
import { counted } from "../../pipeline/text.js";
import { CLOUDS, type Pairs, sizeOf } from "../../pipeline/values.js";
import type { Octree, Queries } from "../../points/octree.js";
import { NEAREST_OPTIONS, WITHIN_OPTIONS } from "../../points/options.js";

const { k, maxDistance, epsilon, excludeSelf } = NEAREST_OPTIONS;
const { limit, sorted, distances } = WITHIN_OPTIONS;

const OPTIONS = {
  k: described(
    { ...k, isRequired: undefined, fallback: undefined },
    "Lists this many nearest points.",
  ),
  radius: described(length(), "Lists all points within this distance, inclusive."),
  queries: result("cloud", "Searches from these points, and not from the cloud's own."),
  ...{ excludeSelf, maxDistance, epsilon, limit, sorted, distances },
};

async function search(
  tree: Octree,
  queries: Queries,
  options: Omit<StepOptions<typeof OPTIONS>, "queries">,
  run: StepRun,
): Promise<Omit<Pairs, "count">> {
  const { radius, distances = true, ...rest } = options;
  if (radius === undefined) {
    const { k = 1, maxDistance, epsilon, excludeSelf } = rest;
    const found = await tree.nearest(queries, {
      k,
      maxDistance,
      epsilon,
      excludeSelf,
      ...run.call,
    });
    return {
      k,
      startOf: (query) => query * k,
      indices: found.indices,
      distances: distances ? found.distances : undefined,
    };
  }
  const found = await tree.within(queries, { ...rest, radius, distances, ...run.call });
  const crowded = found.counts.filter((count) => count > (rest.limit ?? Infinity)).length;
  if (crowded > 0)
    run.hint((name) => `${name("limit")} left out neighbours of ${counted(crowded, "point")}`);
  return { ...found, startOf: (query) => found.offsets[query] };
}

export const neighbors = defineStep({
  summary: "Builds an octree, and lists each point's nearest neighbours, or all within a radius",
  options: OPTIONS,
  takes: CLOUDS,
  gives: "pairs",
  cost: "nearest",
  check(options) {
    if (!("k" in options || "radius" in options))
      throw invalid((name) => `say which neighbours: give ${name("k")} or ${name("radius")}`);
    const conflicts = [
      ["k", "radius"],
      ["k", "limit"],
      ["radius", "maxDistance"],
      ["radius", "epsilon"],
      ["queries", "excludeSelf"],
    ];
    const conflict = conflicts.find((names) => names.every((name) => name in options));
    if (conflict) throw invalid((name) => `${conflict.map(name).join(" cannot be used with ")}`);
  },
  async run(cloud, { queries, ...options }, run) {
    const tree = await run.hostEngine.buildOctree(pointsOf(cloud));
    const found = await search(tree, queries ? pointsOf(queries) : "self", options, run).finally(
      () => tree.dispose(),
    );
    const [count, asked] = [totalOf(pairsByRange(found.indices)), sizeOf(queries ?? cloud)];
    run.report({
      facts: { points: sizeOf(cloud), queries: asked, pairs: count },
      summary: `${counted(count, "neighbour")} of ${counted(asked, "point")}`,
    });
    return { kind: "pairs", pairs: { ...found, count } };
  },
});
