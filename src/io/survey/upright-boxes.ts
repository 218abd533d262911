// Each cluster's upright box of least area, from the convex hull of its points on the map.
import { checkCloud, type Clusters, type Points } from "../../core/cloud.js";
import { sizesOf } from "../../core/cluster-sizes.js";

/**
 * Returns the x and y of the convex hull's corners, anticlockwise, by Quickhull. It reorders `xy`.
 */
function hullOf(xy: Float64Array): number[] {
  const hull: number[] = [];
  /** Moves the points from `first` on that lie right of a to b to the front, and returns their end. */
  function gatherOutside(
    first: number,
    end: number,
    [ax, ay]: number[],
    [bx, by]: number[],
  ): number {
    for (let at = first; at < end; at += 2) {
      const x = xy[at];
      const y = xy[at + 1];
      if (!((by - ay) * (x - ax) > (bx - ax) * (y - ay))) continue;
      xy[at] = xy[first];
      xy[at + 1] = xy[first + 1];
      xy[first++] = x;
      xy[first++] = y;
    }
    return first;
  }
  /**
   * Returns the farthest point in a direction. A tie goes to an end of the tied points' line, so
   * that the result is a corner.
   */
  function farthest(first: number, end: number, dx: number, dy: number): number[] {
    let best = first;
    for (let at = first + 2; at < end; at += 2) {
      const x = xy[at] - xy[best];
      const y = xy[at + 1] - xy[best + 1];
      if ((dx * x + dy * y || dy * x - dx * y) > 0) best = at;
    }
    return [xy[best], xy[best + 1]];
  }
  const [left, right] = [-1, 1].map((dx) => farthest(0, xy.length, dx, 0));
  const split = gatherOutside(0, xy.length, left, right);
  const sides: [first: number, end: number, from: number[], to: number[]][] = [
    [split, gatherOutside(split, xy.length, right, left), right, left],
    [0, split, left, right],
  ];
  for (let side; (side = sides.pop());) {
    const [first, end, from, to] = side;
    if (first === end) {
      hull.push(...from);
      continue;
    }
    const corner = farthest(first, end, to[1] - from[1], from[0] - to[0]);
    const middle = gatherOutside(first, end, from, corner);
    sides.push([middle, gatherOutside(middle, end, corner, to), corner, to]);
    sides.push([first, middle, from, corner]);
  }
  return hull;
}

interface Rectangle {
  x: number;
  y: number;
  length: number;
  width: number;
  yaw: number;
}

/**
 * The rectangle of least area has a side along an edge of the hull. Rotating calipers find the
 * other three sides.
 */
function leastRectangle(hull: readonly number[]): Rectangle {
  const corners = hull.length / 2;
  let best = { x: hull[0], y: hull[1], length: 0, width: 0, yaw: 0 };
  let least = Infinity;
  const along = (corner: number, dx: number, dy: number): number =>
    hull[2 * (corner % corners)] * dx + hull[2 * (corner % corners) + 1] * dy;
  const climb = (corner: number, dx: number, dy: number): number => {
    while (along(corner + 1, dx, dy) > along(corner, dx, dy)) corner++;
    return corner;
  };
  for (let edge = 0, [front, top, back] = [0, 0, 0]; edge < corners; edge++) {
    const [x, y] = [
      along(edge + 1, 1, 0) - hull[2 * edge],
      along(edge + 1, 0, 1) - hull[2 * edge + 1],
    ];
    const [dx, dy] = [x / Math.hypot(x, y), y / Math.hypot(x, y)];
    front = climb(Math.max(front, edge + 1), dx, dy);
    top = climb(Math.max(top, front), -dy, dx);
    back = climb(Math.max(back, top), -dx, -dy);
    const [start, end] = [along(back, dx, dy), along(front, dx, dy)];
    const [near, far] = [along(edge, -dy, dx), along(top, -dy, dx)];
    if (!((end - start) * (far - near) < least)) continue;
    least = (end - start) * (far - near);
    const [u, v] = [(start + end) / 2, (near + far) / 2];
    const yaw = Math.atan(end - start >= far - near ? dy / dx : -dx / dy);
    best = {
      x: u * dx - v * dy,
      y: u * dy + v * dx,
      length: Math.max(end - start, far - near),
      width: Math.max(Math.min(end - start, far - near), 0),
      yaw: yaw > -Math.PI / 2 ? yaw + 0 : -yaw,
    };
  }
  return best;
}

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
  const cloud = checkCloud(points);
  const sizes = sizesOf(clusters, cloud);
  const [{ labels, count }, { positions, stride }] = [clusters, cloud];
  const ends = new Float64Array(count + 1);
  sizes.forEach((size, row) => (ends[row + 1] = ends[row] + 2 * size));
  const xy = new Float64Array(ends[count]);
  for (let point = 0; point < labels.length; point++) {
    if (labels[point] === 0) continue;
    xy[ends[labels[point] - 1]++] = positions[point * stride];
    xy[ends[labels[point] - 1]++] = positions[point * stride + 1];
  }
  const [x, y, length, width, yaw] = [0, 1, 2, 3, 4].map(() => new Float64Array(count).fill(NaN));
  sizes.forEach((size, row) => {
    if (size === 0) return;
    const own = xy.subarray(ends[row] - 2 * size, ends[row]);
    // Offsets from the first point keep the digits of survey coordinates.
    for (let at = own.length - 1; at >= 2; at--) own[at] -= own[at % 2];
    const [firstX, firstY] = own;
    const box = leastRectangle(hullOf(own.fill(0, 0, 2)));
    [x[row], y[row]] = [firstX + box.x, firstY + box.y];
    [length[row], width[row], yaw[row]] = [box.length, box.width, box.yaw];
  });
  return { x, y, length, width, yaw };
}
