// Each cluster's upright box of least area.
import { checkCloud, type Clusters, type Points } from "../../core/cloud.js";
import { byCluster } from "../../cpu/clusters.js";
import { forSegments } from "../../cpu/loops.js";
import { componentOf } from "../../cpu/rows.js";
import { loop } from "./rectangles.loop.js";
import { script } from "./rectangles.loop.generated.js";

/** Each array has one value for each cluster, which is NaN for a cluster without points. */
export interface UprightBoxes {
  /** The centre of the box, seen from above. */
  x: Float64Array;
  y: Float64Array;
  /** The longer and the shorter horizontal side. */
  length: Float64Array;
  width: Float64Array;
  /** The angle in radians from the x axis to the longer side, within ±π/2. */
  yaw: Float64Array;
}

/** Finds the rectangle of least area around the x and y of each cluster's points. */
export function uprightBoxes(clusters: Clusters, points: Points): UprightBoxes {
  const { xy, starts } = byCluster(clusters, checkCloud(points));
  const boxes = new Float64Array(5 * clusters.count).fill(NaN);
  forSegments(starts, Object.assign(loop, { script, effort: 32 }), xy, starts, boxes);
  const [x, y, length, width, yaw] = [0, 1, 2, 3, 4].map(
    (place) => componentOf(boxes, 5, place) as Float64Array,
  );
  return { x, y, length, width, yaw };
}
