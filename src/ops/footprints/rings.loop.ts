// Traces the footprints of some clusters into one list of corners.
import { alphaShape } from "./alpha-shape.js";

/** A corner is a point's place in its cluster, with these bits above it. */
export const [ENDS_RING, ENDS_POLYGON] = [2 ** 29, 2 ** 30];
/** Each corner starts an edge of a triangulation, which has fewer than three for each point. */
export const CORNERS_PER_POINT = 3;

/**
 * `xy` and `corners` begin with the cluster of `starts[0]`. `lengths` gets each cluster's number of
 * corners. Gives the numbers of corners, rings and polygons.
 */
export function loop(
  first: number,
  end: number,
  xy: Float64Array,
  starts: Uint32Array,
  radius: number,
  corners: Int32Array,
  lengths: Uint32Array,
): number[] {
  let [cornerCount, ringCount, polygonCount] = [0, 0, 0];
  for (let row = first; row < end; row++) {
    const [start, stop] = [starts[row] - starts[0], starts[row + 1] - starts[0]];
    let next = CORNERS_PER_POINT * start;
    for (const rings of alphaShape(xy.subarray(2 * start, 2 * stop), radius)) {
      for (const ring of rings) {
        for (const point of ring) corners[next++] = point;
        corners[next - 1] |= ENDS_RING;
      }
      corners[next - 1] |= ENDS_POLYGON;
      ringCount += rings.length;
      polygonCount++;
    }
    cornerCount += lengths[row] = next - CORNERS_PER_POINT * start;
  }
  return [cornerCount, ringCount, polygonCount];
}
