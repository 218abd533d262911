// The footprints of all clusters. It is work on polygons, which the host does for every engine.
import type { Clusters, HostCloud } from "../../core/cloud.js";
import { intoColumns } from "../../core/columns.js";
import type { Outlines } from "../../core/outlines.js";
import { sizesOf } from "../../core/cluster-sizes.js";
import { alphaShape } from "./alpha-shape.js";

/** The x and y of the finite points, cluster by cluster, and where each cluster starts. */
function byCluster({ labels, count }: Clusters, cloud: HostCloud): [Float64Array, Uint32Array] {
  const { positions, stride, size } = cloud;
  const counts = (point: number): boolean =>
    labels[point] > 0 && 0 * positions[point * stride] * positions[point * stride + 1] === 0;
  const starts = new Uint32Array(count + 2);
  for (let point = 0; point < size; point++) if (counts(point)) starts[labels[point] + 1]++;
  for (let label = 1; label <= count; label++) starts[label + 1] += starts[label];
  const xy = new Float64Array(2 * starts[count + 1]);
  for (let point = 0; point < size; point++) {
    if (!counts(point)) continue;
    const at = 2 * starts[labels[point]]++;
    xy[at] = positions[point * stride];
    xy[at + 1] = positions[point * stride + 1];
  }
  return [xy, starts];
}

/** `pause` gets the share that is done. */
export async function footprintsOf(
  clusters: Clusters,
  cloud: HostCloud,
  radius: number,
  out: Outlines | undefined,
  pause: (done: number) => Promise<void>,
): Promise<Outlines<Uint32Array>> {
  sizesOf(clusters, cloud);
  const [{ count }, [all, starts]] = [clusters, byCluster(clusters, cloud)];
  const [polygonOffsets, ringOffsets, pointOffsets, xy] = [[0], [0], [0], [] as number[]];
  for (let row = 0; row < count; row++) {
    const own = all.subarray(2 * starts[row], 2 * starts[row + 1]);
    for (const rings of alphaShape(own, radius)) {
      for (const ring of rings) {
        for (const point of [...ring, ring[0]]) xy.push(own[2 * point], own[2 * point + 1]);
        pointOffsets.push(xy.length / 2);
      }
      ringOffsets.push(pointOffsets.length - 1);
    }
    polygonOffsets.push(ringOffsets.length - 1);
    await pause(starts[row + 1] / (starts[count] || 1));
  }
  const outlines = {
    count,
    label: new Uint32Array(count).map((_, row) => row + 1),
    polygonOffsets: Uint32Array.from(polygonOffsets),
    ringOffsets: Uint32Array.from(ringOffsets),
    pointOffsets: Uint32Array.from(pointOffsets),
    xy: Float64Array.from(xy),
  };
  return intoColumns(outlines, out, [cloud.positions, clusters.labels]);
}
