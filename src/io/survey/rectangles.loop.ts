// The rectangle of least area around each of several sets of points, from its convex hull.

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

/** Writes five numbers for each set that has points: x, y, length, width and yaw. It changes `xy`. */
export function loop(
  first: number,
  end: number,
  xy: Float64Array,
  starts: Uint32Array,
  boxes: Float64Array,
): void {
  for (let row = first; row < end; row++) {
    const own = xy.subarray(2 * starts[row], 2 * starts[row + 1]);
    if (own.length === 0) continue;
    // Offsets from the first point keep the digits of survey coordinates.
    for (let at = own.length - 1; at >= 2; at--) own[at] -= own[at % 2];
    const [firstX, firstY] = own;
    const { x, y, length, width, yaw } = leastRectangle(hullOf(own.fill(0, 0, 2)));
    boxes.set([firstX + x, firstY + y, length, width, yaw], 5 * row);
  }
}
