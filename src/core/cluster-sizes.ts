import type { CloudLayout, Clusters } from "./cloud.js";
import { invalid, show } from "./errors.js";

/** Counts each cluster's points, after checking that the labels belong to this cloud. */
export function sizesOf(clusters: Clusters, cloud: CloudLayout): Float64Array {
  if (clusters?.labels?.length !== cloud.size) {
    throw invalid(
      `the labels are ${show(clusters?.labels)}, but there are ${cloud.size} points: ` +
        "pass a result of cluster, and then its points",
    );
  }
  const { labels, count } = clusters;
  const sizes = new Float64Array(count);
  for (let point = 0; point < labels.length; point++) {
    if (labels[point] > 0) sizes[labels[point] - 1]++;
  }
  return sizes;
}
