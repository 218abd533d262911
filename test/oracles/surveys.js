// Maps, boxes, change and picking, by brute force. Points are lists of coordinates here.
import { cellOf, isFinitePoint, neighborsOf, normals } from "./points.js";

export const dot = (a, b) => a.reduce((sum, part, axis) => sum + part * b[axis], 0);
export const minus = (a, b) => a.map((part, axis) => part - b[axis]);
export const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

export function rasterize(points, { cellSize, take = "max", dtype, box }, isSingle) {
  const finite = points.filter(isFinitePoint);
  const numbers = [1, 0].map((axis) =>
    finite.map((point) =>
      box
        ? Math.floor((point[axis] - box[axis][0]) / cellSize)
        : cellOf(point[axis], cellSize, isSingle),
    ),
  );
  const first = numbers.map((all) => (box ? 0 : Math.min(...all)));
  const sides = box?.map(([min, max]) => Math.ceil((max - min) / cellSize - 1e-9)).reverse();
  const shape = sides ?? numbers.map((all, axis) => Math.max(...all) - first[axis] + 1);
  const isInside = (at) =>
    numbers.every((all, axis) => all[at] >= first[axis] && all[at] < first[axis] + shape[axis]);
  const cells = Array.from({ length: shape[0] * shape[1] }, () => []);
  finite.forEach(
    ([, , z], at) =>
      isInside(at) &&
      cells[(numbers[0][at] - first[0]) * shape[1] + numbers[1][at] - first[1]].push(z),
  );
  const valueOf = (zs) => (take === "mean" ? mean(zs) : Math[take === "min" ? take : "max"](...zs));
  return {
    data:
      take === "count"
        ? Uint32Array.from(cells, (zs) => zs.length)
        : (dtype === "float64" ? Float64Array : Float32Array).from(cells, (zs) =>
            zs.length > 0 ? valueOf(zs) : NaN,
          ),
    largest: cells.map((zs) => Math.max(...zs.map(Math.abs))),
    shape,
    spacing: [cellSize, cellSize],
    origin: first.map((number, axis) => (number + 0.5) * cellSize + (box?.[1 - axis][0] ?? 0)),
  };
}

/** The least area of a rectangle around points on the map, trying the direction of every pair. */
export function leastArea(points) {
  const span = (direction) => {
    const places = points.map((point) => dot(direction, minus(point, points[0])));
    return Math.max(...places) - Math.min(...places);
  };
  const areas = points.flatMap((a) =>
    points
      .map((b) => minus(a, b))
      .map(([x, y]) => (span([x, y]) * span([-y, x])) / (x * x + y * y)),
  );
  const least = areas.filter(Number.isFinite).reduce((a, b) => Math.min(a, b), Infinity);
  return least < Infinity ? least : 0;
}

/** The mean along a cylinder and its squared error, and whether rounding could move a point across its wall. */
function cylinderOf(points, core, normal, { radius, maxDepth }) {
  const places = points.filter(isFinitePoint).map((point) => {
    const along = dot(minus(point, core), normal);
    const aside = Math.hypot(
      ...minus(point, core).map((part, axis) => part - along * normal[axis]),
    );
    return { along, excess: Math.max(Math.abs(along) - maxDepth, aside - radius) };
  });
  const inside = places.filter(({ excess }) => excess <= 0).map(({ along }) => along);
  const centre = mean(inside);
  const variance = mean(inside.map((along) => (along - centre) ** 2));
  return {
    centre,
    squaredError: inside.length < 5 ? NaN : variance / inside.length,
    isClose: places.some(({ excess }) => Math.abs(excess) < 1e-4 * Math.min(radius, maxDepth)),
  };
}

/** M3C2 at each core, or `null` where rounding decides. `sideAt` gives the side that a core's normal faces. */
export function change(before, after, cores, options, sideAt = () => [0, 0, 1]) {
  const { normalRadius, viewpoint, registrationError = 0 } = options;
  return cores.map((core) => {
    const [plane] = normals(before, { radius: normalRadius }, [core]);
    if (!plane) return { distance: NaN, uncertainty: NaN };
    const { normal: either, gap } = plane;
    const toward = viewpoint ? minus(viewpoint, core) : sideAt(core);
    const facing = dot(either, toward) / Math.hypot(...toward);
    const normal = either.map((part) => Math.sign(facing) * part);
    const [a, b] = [before, after].map((points) => cylinderOf(points, core, normal, options));
    if (!(gap > 0.02 && Math.abs(facing) > 1e-3) || a.isClose || b.isClose) return null;
    const error = Math.sqrt(a.squaredError + b.squaredError) + registrationError;
    return { distance: b.centre - a.centre, uncertainty: 1.96 * error };
  });
}

export function moved(point, matrix) {
  return matrix.slice(0, 3).map((row) => dot(point, row) + row[3]);
}

/** As Open3D's `evaluate_registration`. */
export function evaluate(source, target, matrix, maxDistance) {
  const finite = source.filter(isFinitePoint);
  const squares = finite.flatMap(
    (point) => neighborsOf(target, moved(point, matrix), maxDistance)[0]?.squared ?? [],
  );
  return { fitness: squares.length / finite.length, rmse: Math.sqrt(mean(squares) || 0) };
}

/** As three.js's raycaster finds the first of some `Points`. */
export function alongRay(points, origin, direction, { radius }) {
  const unit = direction.map((part) => part / Math.hypot(...direction));
  const hits = points.flatMap((point, index) => {
    const offset = minus(point, origin);
    const distance = Math.max(dot(offset, unit), 0);
    const aside = offset.map((part, axis) => part - distance * unit[axis]);
    const isHit = isFinitePoint(point) && dot(aside, aside) <= radius * radius;
    return isHit ? [{ index, distance, distanceToRay: Math.hypot(...aside) }] : [];
  });
  return hits.sort((a, b) => a.distance - b.distance)[0];
}
