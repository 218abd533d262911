// Meshes by brute force: every edge of a grid, and every triangle for every query.

const minus = (a, b) => a.map((value, axis) => value - b[axis]);
const along = (start, direction, share) => start.map((at, axis) => at + share * direction[axis]);
const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
const cross = ([a, b, c], [x, y, z]) => [b * z - c * y, c * x - a * z, a * y - b * x];
const lengthOf = (vector) => Math.hypot(...vector);
export const normalOf = ([a, b, c]) => cross(minus(b, a), minus(c, a));
export const apart = (a, b) => lengthOf(minus(a, b));

export function triplesOf(numbers) {
  return Array.from({ length: numbers.length / 3 }, (_, at) => [
    ...numbers.slice(3 * at, 3 * at + 3),
  ]);
}

export function trianglesOf({ positions, indices }) {
  const points = triplesOf(positions);
  return triplesOf(indices).map((corners) => corners.map((corner) => points[corner]));
}

export function volumeOf(triangles) {
  return triangles.reduce(
    (sum, triangle) => sum + dot(minus(triangle[0], triangles[0][0]), normalOf(triangle)) / 6,
    0,
  );
}

export function areaOf(triangles) {
  return triangles.reduce((sum, triangle) => sum + lengthOf(normalOf(triangle)) / 2, 0);
}

/** Each directed edge, by the places of its ends, with the number of triangles that have it. */
function directedEdges(triangles) {
  const edges = new Map();
  for (const triangle of triangles) {
    for (const [at, corner] of triangle.entries()) {
      const key = `${corner}>${triangle[(at + 1) % 3]}`;
      edges.set(key, (edges.get(key) ?? 0) + 1);
    }
  }
  return edges;
}

const reversed = (key) => key.split(">").reverse().join(">");

/** The edges that do not have exactly one triangle running each way. */
export function unpairedEdges(triangles) {
  const edges = directedEdges(triangles);
  return [...edges.keys()].filter((key) => edges.get(key) !== 1 || edges.get(reversed(key)) !== 1);
}

export function windingNumber(triangles, point) {
  const angles = triangles.map((triangle) => {
    const [a, b, c] = triangle.map((corner) => minus(corner, point));
    const [u, v, w] = [a, b, c].map(lengthOf);
    return Math.atan2(
      dot(a, cross(b, c)),
      u * v * w + w * dot(a, b) + u * dot(b, c) + v * dot(c, a),
    );
  });
  return angles.reduce((sum, angle) => sum + angle, 0) / (2 * Math.PI);
}

/** Calls `visit([x, y, z], value)` for each voxel and `margin` more on every side, which have no value. */
export function forEachVoxel({ data, shape: [depth, height, width] }, margin, visit) {
  const valueAt = ([x, y, z]) =>
    x < 0 || y < 0 || z < 0 || x >= width || y >= height || z >= depth
      ? undefined
      : data[(z * height + y) * width + x];
  for (let z = -margin; z < depth + margin; z++) {
    for (let y = -margin; y < height + margin; y++) {
      for (let x = -margin; x < width + margin; x++) visit([x, y, z], valueAt);
    }
  }
}

export const placeIn = ({ spacing = [1, 1, 1] }, voxel) =>
  voxel.map((at, axis) => at * spacing[2 - axis]);

/** A vertex on each edge that has one end inside. Without a level it lies halfway. */
export function cutPoints(grid, isInside, level, closed = true) {
  const points = [];
  if (!closed && Math.min(...grid.shape) < 2) return points;
  forEachVoxel(grid, Number(closed), (voxel, valueAt) => {
    for (const step of [
      [1, 0, 0],
      [0, 1, 0],
      [0, 0, 1],
    ]) {
      const ends = [valueAt(voxel), valueAt(along(voxel, step, 1))];
      const [low, high] = ends.map((value) => value !== undefined && isInside(value));
      if (low === high || (!closed && ends.includes(undefined))) continue;
      const share = (level - Number(ends[0])) / (Number(ends[1]) - Number(ends[0]));
      const isKnown = [level, ...ends].every((value) => Number.isFinite(Number(value)));
      points.push(
        placeIn(
          grid,
          along(voxel, step, isKnown ? Math.min(Math.max(share, 1 / 512), 511 / 512) : 0.5),
        ),
      );
    }
  });
  return points;
}

function nearestOnSegment(a, b, point) {
  const side = minus(b, a);
  return along(
    a,
    side,
    Math.min(Math.max(dot(minus(point, a), side) / dot(side, side) || 0, 0), 1),
  );
}

export function nearestOn(triangle, point) {
  const normal = normalOf(triangle);
  const sides = triangle.map((corner, at) => [corner, triangle[(at + 1) % 3]]);
  const candidates = sides.map(([a, b]) => nearestOnSegment(a, b, point));
  if (sides.every(([a, b]) => dot(cross(minus(b, a), minus(point, a)), normal) > 0)) {
    candidates.push(
      along(point, normal, dot(minus(triangle[0], point), normal) / dot(normal, normal)),
    );
  }
  return candidates.reduce((best, one) => (apart(one, point) < apart(best, point) ? one : best));
}

export function distanceTo(triangles, point) {
  return triangles.reduce(
    (least, triangle) => Math.min(least, apart(nearestOn(triangle, point), point)),
    Infinity,
  );
}

/** The distances along a ray to all triangles that it meets, by Möller and Trumbore's equations. */
export function hitsAlong(triangles, origin, direction) {
  return triangles.flatMap(([a, b, c]) => {
    const [u, v, start] = [minus(b, a), minus(c, a), minus(origin, a)];
    const [p, q] = [cross(direction, v), cross(start, u)];
    const [ofB, ofC, share] = [dot(start, p), dot(direction, q), dot(v, q)].map(
      (one) => one / dot(u, p),
    );
    return ofB >= 0 && ofC >= 0 && ofB + ofC <= 1 && share >= 0
      ? [share * lengthOf(direction)]
      : [];
  });
}

/** For a closed mesh, however it is wound. The ray's direction is one that meets no edge. */
export function crossesOddly(triangles, point) {
  return hitsAlong(triangles, point, [0.3711, 0.7243, Math.SQRT1_2]).length % 2 === 1;
}

/** For a mesh that is wound alike throughout: whether a point lies behind the angle-weighted normal at its nearest point. */
export function isBehind(triangles, point) {
  const nearest = triangles.map((triangle) => nearestOn(triangle, point));
  const foot = nearest.reduce((best, one) => (apart(one, point) < apart(best, point) ? one : best));
  const normal = triangles.reduce(
    (sum, triangle) => {
      if (apart(nearestOn(triangle, foot), foot) > 1e-7 || !lengthOf(normalOf(triangle)))
        return sum;
      const corner = triangle.findIndex((one) => apart(one, foot) < 1e-7);
      const [u, v] = [1, 2].map((step) => minus(triangle[(corner + step + 3) % 3], foot));
      const angle = corner < 0 ? Math.PI : Math.acos(dot(u, v) / lengthOf(u) / lengthOf(v));
      return along(sum, normalOf(triangle), angle / lengthOf(normalOf(triangle)));
    },
    [0, 0, 0],
  );
  return dot(minus(point, foot), normal) < 0;
}

/** For points, or for a closed mesh. */
export function voxelize(input, { voxelSize, box, signed }) {
  const [points, margin] = [triplesOf(input.positions ?? input), input.indices ? 1 : 0];
  const ends = [0, 1, 2].map((axis) => {
    const numbers = points.map((point) => Math.floor(point[axis] / voxelSize));
    if (box) return [Math.floor(box[axis][0] / voxelSize), Math.ceil(box[axis][1] / voxelSize)];
    return [Math.min(...numbers) - margin, Math.max(...numbers) + 1 + margin];
  });
  const [shape, values] = [ends.map(([low, high]) => high - low).reverse(), []];
  const triangles = input.indices && trianglesOf(input);
  forEachVoxel({ shape }, 0, (voxel) => {
    const numbers = voxel.map((at, axis) => ends[axis][0] + at);
    const centre = numbers.map((at) => (at + 0.5) * voxelSize);
    const holds = (point) =>
      point.every((at, axis) => Math.floor(at / voxelSize) === numbers[axis]);
    if (!triangles) return values.push(points.filter(holds).length);
    const isInside = crossesOddly(triangles, centre);
    values.push(signed ? (isInside ? -1 : 1) * distanceTo(triangles, centre) : Number(isInside));
  });
  const data = (signed ? Float32Array : triangles ? Uint8Array : Uint32Array).from(values);
  return { data, shape, origin: ends.map(([low]) => (low + 0.5) * voxelSize).reverse() };
}

/** Taubin's filter on a closed mesh, in which no vertex moves farther than 3/8 along an axis. */
export function relaxed({ positions, indices }, passes) {
  const start = triplesOf(positions);
  const neighbours = start.map(() => []);
  indices.forEach((vertex, at) => neighbours[vertex].push(indices[at % 3 === 2 ? at - 2 : at + 1]));
  let points = start;
  for (let pass = 0; pass < passes; pass++) {
    const before = points;
    points = before.map((point, vertex) =>
      point.map((at, axis) => {
        const mean =
          neighbours[vertex].reduce((sum, other) => sum + before[other][axis], 0) /
          neighbours[vertex].length;
        const moved = at + (pass % 2 ? -0.6732 : 0.6307) * (mean - at);
        return Math.min(Math.max(moved, start[vertex][axis] - 0.375), start[vertex][axis] + 0.375);
      }),
    );
  }
  return points;
}
