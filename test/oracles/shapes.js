// The shape columns, each straight from its definition.
import { cellCount, positionOf } from "./cells.js";

const sum = (list) => list.reduce((total, item) => total + item, 0);
const dot = (a, b) => sum(a.map((value, axis) => value * b[axis]));
const minus = (a, b) => a.map((value, axis) => value - b[axis]);
const cross = (a, b) =>
  a.map((_, i) => a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3]);
const unit = (a) => a.map((value) => value / Math.hypot(...a));

/** Every list of `axes` numbers from `low` on, `count` to choose from. */
function offsets(axes, low, count) {
  return Array.from({ length: count ** axes }, (_, code) =>
    positionOf(Array(axes).fill(count), code).map((digit) => digit + low),
  );
}

/** The share of the circle or sphere that is nearest to one of the directions. */
function voronoiShare(own, all) {
  const others = all.filter((other) => other !== own);
  if (own.length === 2) {
    const turns = others.map(([y, x]) => Math.atan2(own[0] * x - own[1] * y, dot(own, [y, x])));
    const nearest = (side) => Math.min(...turns.map((turn) => side * turn).filter((t) => t > 0));
    return (nearest(1) + nearest(-1)) / (4 * Math.PI);
  }
  // A vertex of the cell is as near to two others as to `own`, and none is nearer.
  const vertices = others
    .flatMap((a) => others.map((b) => cross(minus(own, a), minus(own, b))))
    .filter((normal) => Math.hypot(...normal) > 1e-12)
    .map(unit)
    .filter((vertex) => others.every((other) => dot(vertex, minus(own, other)) > -1e-12));
  const across = unit(cross(own, vertices[0]));
  const bearing = (vertex) => Math.atan2(dot(vertex, across), dot(vertex, cross(own, across)));
  vertices.sort((a, b) => bearing(a) - bearing(b));
  const triangles = vertices.map((a, at) => {
    const b = vertices[(at + 1) % vertices.length];
    return (
      2 * Math.atan(Math.abs(dot(own, cross(a, b))) / (1 + dot(own, a) + dot(a, b) + dot(b, own)))
    );
  });
  return sum(triangles) / (4 * Math.PI);
}

/** Each step to a neighbour, with what a step out of a region adds to its surface. */
function crossings(spacing) {
  const steps = offsets(spacing.length, -1, 3).filter((step) => step.some(Boolean));
  const lengths = steps.map((step) => step.map((cells, axis) => cells * spacing[axis]));
  const directions = lengths.map(unit);
  const factor = (spacing.length === 2 ? Math.PI : 4) * spacing.reduce((a, b) => a * b);
  return steps.map((step, at) => ({
    step,
    area: (factor * voronoiShare(directions[at], directions)) / Math.hypot(...lengths[at]),
  }));
}

/** Counts the vertices, edges, faces and cubes of the closed cells, on a lattice of half steps. */
function eulerOf(positions) {
  const parts = new Map();
  for (const offset of offsets(positions[0].length, 0, 3)) {
    const sign = (-1) ** offset.filter((half) => half === 1).length;
    for (const at of positions) parts.set(String(at.map((n, axis) => 2 * n + offset[axis])), sign);
  }
  return sum([...parts.values()]);
}

/** Each eigenvalue by bisection, counting the negative pivots of the shifted matrix. */
function axesOf(points) {
  const middle = points[0].map((_, axis) => sum(points.map((at) => at[axis])) / points.length);
  const apart = points.map((point) => minus(point, middle));
  const matrix = middle.map((_, a) =>
    middle.map((_, b) => sum(apart.map((at) => at[a] * at[b])) / points.length),
  );
  const countBelow = (value) => {
    let rest = matrix.map((row, a) => row.map((entry, b) => entry - (a === b ? value : 0)));
    let count = 0;
    while (rest.length > 0) {
      const [[pivot, ...top], ...rows] = rest;
      count += pivot < 0;
      rest = rows.map(([left, ...row]) =>
        row.map((entry, b) => entry - (left * top[b]) / (pivot || 1e-300)),
      );
    }
    return count;
  };
  return middle.map((_, rank) => {
    let [low, high] = [0, Math.E * sum(matrix.map((row, a) => row[a]))];
    for (let round = 0; round < 60; round++) {
      const half = (low + high) / 2;
      if (countBelow(half) < middle.length - rank) low = half;
      else high = half;
    }
    return Math.sqrt((middle.length === 2 ? 16 : 20) * low);
  });
}

/** Gift wrapping. */
function hullOf(points) {
  const turn = (from, a, b) =>
    (a[0] - from[0]) * (b[1] - from[1]) - (a[1] - from[1]) * (b[0] - from[0]);
  const hull = [points[0]];
  for (;;) {
    const from = hull.at(-1);
    const reach = (point) => Math.hypot(...minus(point, from));
    const next = points.reduce((best, point) =>
      (turn(from, best, point) || reach(best) - reach(point)) < 0 ? point : best,
    );
    if (String(next) === String(hull[0])) break;
    hull.push(next);
  }
  const area = sum(hull.map((a, at) => turn(hull[0], a, hull[(at + 1) % hull.length]))) / 2;
  return { hull, area };
}

/** `groups` are the cells of each region, in C order. */
export function shapesOf({ shape, spacing = shape.map(() => 1) }, groups) {
  const owners = new Int32Array(cellCount(shape)).fill(-1);
  groups.forEach((cells, row) => cells.forEach((cell) => (owners[cell] = row)));
  const ownerAt = (at) =>
    at.every((n, axis) => n >= 0 && n < shape[axis])
      ? owners[at.reduce((index, n, axis) => index * shape[axis] + n)]
      : -1;
  const physical = (at) => at.map((n, axis) => n * spacing[axis]);
  const apart = (a, b) => Math.hypot(...physical(minus(a, b)));
  const steps = crossings(spacing);
  const rows = groups.map((cells, row) => {
    const positions = cells.map((cell) => positionOf(shape, cell));
    const exits = positions
      .flatMap((at) => steps.map(({ step, area }) => ({ to: minus(at, step), step, area })))
      .filter(({ to }) => ownerAt(to) !== row);
    const rim = exits.filter(({ step }) => dot(step, step) === 1).map(({ to }) => to);
    const depthOf = (at) => rim.reduce((least, to) => Math.min(least, apart(at, to)), Infinity);
    const surface = sum(exits.map(({ area }) => area));
    const volume = cells.length * spacing.reduce((a, b) => a * b);
    const isInside = (at) => at.every((n, axis) => n >= 0 && n < shape[axis]);
    const columns = {
      surface,
      openSurface: sum(exits.filter(({ to }) => isInside(to)).map(({ area }) => area)),
      equivalentDiameter: ((6 * volume) / Math.PI) ** (1 / 3),
      roundness: (Math.PI ** (1 / 3) * (6 * volume) ** (2 / 3)) / surface,
      axes: axesOf(positions.map(physical)),
      euler: eulerOf(positions),
      inscribedRadius: positions.reduce((most, at) => Math.max(most, depthOf(at)), 0),
      onBorder: +rim.some((to) => to.some((n, axis) => n < 0 || n >= shape[axis])),
    };
    if (shape.length === 3) {
      const acrossCorners = (a, b) =>
        Math.hypot(...a.map((n, axis) => (Math.abs(n - b[axis]) + 1) * spacing[axis]));
      const farthestFrom = (a) =>
        positions.reduce((most, b) => Math.max(most, acrossCorners(a, b)), 0);
      return { ...columns, feret: positions.map(farthestFrom).reduce((a, b) => Math.max(a, b)) };
    }
    const { hull, area } = hullOf(
      positions.flatMap(([y, x]) => offsets(2, 0, 2).map(([down, right]) => [y + down, x + right])),
    );
    return {
      ...columns,
      roundness: (4 * Math.PI * volume) / surface ** 2,
      equivalentDiameter: 2 * Math.sqrt(volume / Math.PI),
      feret: Math.max(...hull.flatMap((a) => hull.map((b) => apart(a, b)))),
      solidity: cells.length / area,
    };
  });
  const names = ["surface", "roundness", "axes", "euler", "inscribedRadius", "onBorder"];
  names.push("openSurface", "equivalentDiameter", "feret");
  if (shape.length === 2) names.push("solidity");
  return Object.fromEntries(names.map((name) => [name, rows.flatMap((row) => row[name])]));
}
