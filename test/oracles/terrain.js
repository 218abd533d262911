// IDW, footprints and planes, by brute force.
import { dot } from "./surveys.js";

const isFinitePoint = (point) => point.every(Number.isFinite);

export function idw(sources, x, y, maxDistance = Infinity) {
  const near = sources
    .map(([u, v, z]) => ({ squared: (u - x) * (u - x) + (v - y) * (v - y), z }))
    .filter(({ squared }) => squared <= maxDistance * maxDistance)
    .sort((a, b) => a.squared - b.squared)
    .slice(0, 10);
  const weights = near.map(({ squared }) =>
    squared === near[0].squared ? 1 : near[0].squared / squared,
  );
  return (
    near.reduce((sum, { z }, at) => sum + weights[at] * z, 0) / weights.reduce((a, b) => a + b, 0)
  );
}

const sourcesOf = (points, isGround) =>
  points.filter((point, at) => isFinitePoint(point) && isGround?.[at] !== 0);

export function heightsAbove(points, { isGround }) {
  const sources = sourcesOf(points, isGround);
  return {
    isGround: Uint8Array.from(points, (point, at) => isFinitePoint(point) && isGround[at] !== 0),
    height: Float32Array.from(points, (point) =>
      isFinitePoint(point) ? point[2] - idw(sources, point[0], point[1]) : NaN,
    ),
  };
}

/** A place is in the hull unless the directions to all points leave a gap of more than half a turn. */
function isInHull(points, x, y) {
  const angles = points.map(([u, v]) => Math.atan2(v - y, u - x)).sort((a, b) => a - b);
  return angles.every(
    (angle, at) => (angles[at + 1] ?? angles[0] + 2 * Math.PI) - angle <= Math.PI + 1e-12,
  );
}

/** `map` is that of the points without interpolation. */
export function interpolated(map, points, { cellSize, take, fill, maxDistance, isGround }) {
  if (take !== "idw" && !fill) return map;
  const [all, sources] = [sourcesOf(points), sourcesOf(points, isGround)];
  const [bottom, left] = map.origin.map((centre) => Math.floor(centre / cellSize));
  const data = map.data.map((value, at) => {
    const [x, y] = [left + (at % map.shape[1]), bottom + Math.floor(at / map.shape[1])].map(
      (number) => (number + 0.5) * cellSize,
    );
    const isWanted = Number.isNaN(value) ? isInHull(all, x, y) : take === "idw";
    return isWanted ? idw(sources, x, y, maxDistance) : value;
  });
  return { ...map, data };
}

/** The area of the triangles whose circles are small and hold no other point, and their edges that are not shared. */
function alphaShape(points, radius) {
  const edges = new Set();
  let area = 0;
  for (const [i, a] of points.entries()) {
    for (const [j, b] of points.slice(0, i).entries()) {
      for (const c of points.slice(0, j)) {
        const [ux, uy, vx, vy] = [b[0] - a[0], b[1] - a[1], c[0] - a[0], c[1] - a[1]];
        const [twice, u, v] = [ux * vy - uy * vx, ux * ux + uy * uy, vx * vx + vy * vy];
        const centre = [(vy * u - uy * v) / (2 * twice), (ux * v - vx * u) / (2 * twice)];
        const reach = Math.hypot(...centre);
        const isInside = ([x, y]) =>
          Math.hypot(x - a[0] - centre[0], y - a[1] - centre[1]) < reach * (1 - 1e-9);
        if (!(reach <= radius) || points.some(isInside)) continue;
        area += Math.abs(twice) / 2;
        const corners = twice > 0 ? [a, b, c] : [a, c, b];
        for (const [at, from] of corners.entries()) {
          const to = corners[(at + 1) % 3];
          if (!edges.delete(`${to} ${from}`)) edges.add(`${from} ${to}`);
        }
      }
    }
  }
  return { area, edges: [...edges].sort() };
}

export function footprintsOf({ labels, count }, points, { radius }) {
  return Array.from({ length: count }, (_, row) =>
    alphaShape(
      points
        .filter((point, at) => labels[at] === row + 1 && isFinitePoint(point))
        .map(([x, y]) => [x, y]),
      radius,
    ),
  );
}

/** Each point's first plane among those that it is near. */
export function labelsBy(points, planes, { distance }) {
  return Uint32Array.from(
    points,
    (point) =>
      1 +
      planes.findIndex(({ normal, offset }) => Math.abs(dot(normal, point) + offset) <= distance),
  );
}
