// Passes over the points of a cloud, by the cluster that each belongs to.
import type { CloudLayout, Clusters, Coordinates, HostCloud } from "../core/cloud.js";
import { invalid, show } from "../core/errors.js";
import { allocateForLoop, forKeys } from "./loops.js";

function checkClusters(clusters: Clusters, cloud: CloudLayout): void {
  if (clusters?.labels?.length === cloud.size) return;
  throw invalid(
    `the labels are ${show(clusters?.labels)}, but there are ${cloud.size} points: ` +
      "pass a result of cluster, and then its points",
  );
}

/** Without `xy`, it counts each cluster's finite points into `next`. With it, `next` says where they go. */
function gatherRows(
  first: number,
  end: number,
  labels: Uint32Array,
  positions: Coordinates,
  stride: number,
  next: Uint32Array,
  xy?: Float64Array,
): void {
  for (let point = 0; point < labels.length; point++) {
    const row = labels[point] - 1;
    if (row < first || row >= end) continue;
    const x = positions[point * stride];
    const y = positions[point * stride + 1];
    if (0 * x * y !== 0) continue;
    const at = 2 * next[row]++;
    if (!xy) continue;
    xy[at] = x;
    xy[at + 1] = y;
  }
}

/** The x and y of the finite points, cluster by cluster, and where each cluster starts. */
export function byCluster(
  clusters: Clusters,
  cloud: HostCloud,
): { xy: Float64Array; starts: Uint32Array } {
  checkClusters(clusters, cloud);
  const [{ labels, count }, { positions, stride, size }] = [clusters, cloud];
  const starts = new Uint32Array(count + 1);
  forKeys(count, size, gatherRows, labels, positions, stride, starts.subarray(1));
  for (let row = 1; row <= count; row++) starts[row] += starts[row - 1];
  const xy = allocateForLoop("float64", starts[count], 2);
  forKeys(count, size, gatherRows, labels, positions, stride, starts.slice(), xy);
  return { xy, starts };
}

function addToTotals(
  first: number,
  end: number,
  labels: Uint32Array,
  positions: Coordinates,
  stride: number,
  dimensions: number,
  sizes: Float64Array,
  totals: Float64Array,
): void {
  for (let at = 3 * dimensions * first; at < 3 * dimensions * end; at += 3) {
    totals[at + 1] = Infinity;
    totals[at + 2] = -Infinity;
  }
  for (let point = 0; point < labels.length; point++) {
    const row = labels[point] - 1;
    if (row < first || row >= end) continue;
    sizes[row]++;
    for (let axis = 0, at = 3 * dimensions * row; axis < dimensions; axis++, at += 3) {
      const value = positions[stride * point + axis];
      totals[at] += value;
      // Most points lie inside the box so far, and comparing is cheaper than `Math.min`.
      if (value > totals[at + 1] && value < totals[at + 2]) continue;
      totals[at + 1] = Math.min(totals[at + 1], value);
      totals[at + 2] = Math.max(totals[at + 2], value);
    }
  }
}

/** `totals` has three numbers for each cluster and axis: the sum, the minimum and the maximum of its coordinates. */
export function clusterTotals(
  clusters: Clusters,
  cloud: HostCloud,
): Record<"sizes" | "totals", Float64Array> {
  checkClusters(clusters, cloud);
  const [{ labels, count }, { positions, stride, dimensions, size }] = [clusters, cloud];
  const [sizes, totals] = [1, 3 * dimensions].map((width) =>
    allocateForLoop("float64", count * width),
  );
  forKeys(count, size, addToTotals, labels, positions, stride, dimensions, sizes, totals);
  return { sizes, totals };
}
