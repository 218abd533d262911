// Skeletons, branches and centrelines, a pixel at a time and by their definitions.
import { arrayLike, classesOf, elementOf, positionOf, valuesOf } from "./cells.js";
import { distanceTransform } from "./distance.js";
import { componentsOf } from "./label.js";

const moved = (step) => step.filter(Boolean).length;
const stepsOf = ({ shape, spacing }) => spacing ?? shape.map(() => 1);

/** All steps to a neighbour, in C order. */
function stepsAround(axes) {
  const box = Array(axes).fill(3);
  const all = Array.from({ length: 3 ** axes }, (_, at) => positionOf(box, at).map((n) => n - 1));
  return all.filter(moved);
}
const AROUND = { 2: stepsAround(2), 3: stepsAround(3) };

function neighborOf(shape, pixel, step) {
  const position = positionOf(shape, pixel).map((at, axis) => at + step[axis]);
  if (position.some((at, axis) => at < 0 || at >= shape[axis])) return -1;
  return position.reduce((index, at, axis) => index * shape[axis] + at, 0);
}

function neighborsIn(set, shape, pixel) {
  return AROUND[shape.length]
    .map((step) => neighborOf(shape, pixel, step))
    .filter((other) => set.has(other));
}

function distanceOf(grid, a, b) {
  const [from, to] = [a, b].map((pixel) => positionOf(grid.shape, pixel));
  return Math.hypot(...stepsOf(grid).map((side, axis) => side * (from[axis] - to[axis])));
}

function piecesOf(items, touch) {
  const left = new Set(items);
  return items.flatMap((first) => {
    if (!left.delete(first)) return [];
    const piece = [first];
    for (const item of piece)
      for (const other of left) if (touch(item, other) && left.delete(other)) piece.push(other);
    return [piece];
  });
}

/** By Bertrand's topological numbers: one piece of foreground around the pixel, and one of background. */
function isSimple(set, shape, pixel) {
  const steps = AROUND[shape.length];
  const inside = steps.filter((step) => set.has(neighborOf(shape, pixel, step)));
  const outside = steps.filter((step) => !inside.includes(step) && moved(step) < 3);
  const apart = (a, b) => a.map((at, axis) => Math.abs(at - b[axis]));
  if (!outside.some((step) => moved(step) === 1)) return false;
  const foreground = piecesOf(inside, (a, b) => Math.max(...apart(a, b)) === 1);
  const background = piecesOf(outside, (a, b) => apart(a, b).reduce((sum, one) => sum + one) === 1);
  const atFaces = background.filter((piece) => piece.some((step) => moved(step) === 1));
  return foreground.length === 1 && atFaces.length === 1;
}

export function isRemovable(set, shape, pixel) {
  return isSimple(set, shape, pixel) && neighborsIn(set, shape, pixel).length > 1;
}

export const pixelsOf = (grid) =>
  new Set(valuesOf(grid).flatMap((value, pixel) => (value ? [pixel] : [])));

/** The components, the Euler number and the enclosed pieces of background of some pixels. */
export function topologyOf(set, shape) {
  // A pixel is a closed square or cube. Its corners, edges and faces have odd and even doubled coordinates.
  const parts = new Map();
  for (const pixel of set) {
    for (const step of [...AROUND[shape.length], shape.map(() => 0)]) {
      const key = positionOf(shape, pixel).map((at, axis) => 2 * at + step[axis]);
      parts.set(String(key), (-1) ** (shape.length - moved(step)));
    }
  }
  const padded = shape.map((side) => side + 2);
  const data = new Uint8Array(padded.reduce((count, side) => count * side));
  for (const pixel of set)
    data[positionOf(shape, pixel).reduce((index, at, axis) => index * padded[axis] + at + 1, 0)] =
      1;
  const grid = { data, shape: padded };
  return {
    components: componentsOf(grid, {}).length,
    euler: [...parts.values()].reduce((sum, sign) => sum + sign, 0),
    cavities: componentsOf(grid, { invert: true, connectivity: 2 * shape.length }).length - 1,
  };
}

/** The distance to the background or the frame, and the shortest step along an axis that has room for one. */
function depthsOf(grid, mask) {
  const { shape } = grid;
  const sides = stepsOf(grid).map((side, axis) => (shape[axis] > 1 ? side : Infinity));
  const toFrame = (pixel) =>
    positionOf(shape, pixel).map((at, axis) => sides[axis] * Math.min(at + 1, shape[axis] - at));
  const inner = distanceTransform({ data: mask, shape, spacing: grid.spacing });
  return [inner.map((depth, pixel) => Math.min(depth, ...toFrame(pixel))), Math.min(...sides)];
}

function thin(set, shape, levelOf) {
  const subfieldOf = (pixel) =>
    positionOf(shape, pixel).reduce((bits, at) => 2 * bits + (at % 2), 0);
  const hasWork = () => [...set].some((pixel) => isRemovable(set, shape, pixel));
  for (let level = 2; hasWork(); level++) {
    const candidates = [...set].filter(
      (pixel) => levelOf(pixel) <= level && isRemovable(set, shape, pixel),
    );
    candidates.sort((a, b) => subfieldOf(a) - subfieldOf(b));
    for (const pixel of candidates) if (isSimple(set, shape, pixel)) set.delete(pixel);
  }
}

function prune(set, grid, limitAt) {
  const around = (pixel) => neighborsIn(set, grid.shape, pixel);
  const shortBranchFrom = (end) => {
    if (!set.has(end) || around(end).length !== 1) return [];
    const path = [end];
    for (let onward = around(end); onward.length === 1;) {
      path.push(onward[0]);
      onward = around(path.at(-1)).filter((other) => other !== path.at(-2));
    }
    const length = path
      .slice(1)
      .reduce((sum, pixel, at) => sum + distanceOf(grid, pixel, path[at]), 0);
    const isShort = around(path.at(-1)).length > 2 && length < limitAt(path.at(-1)) * (1 - 1e-6);
    return isShort ? [{ end, path, length: Math.fround(length) }] : [];
  };
  for (let listed; (listed = [...set].flatMap(shortBranchFrom)).length > 0;) {
    while (listed.length > 0) {
      const before = listed.sort((a, b) => a.length - b.length || a.end - b.end).shift();
      const [now] = shortBranchFrom(before.end);
      if (now?.length > before.length) listed.push(now);
      if (!now || now.length > before.length) continue;
      const waiting = [now.path.pop()];
      for (const pixel of now.path) set.delete(pixel);
      for (const pixel of waiting)
        if (set.has(pixel) && isRemovable(set, grid.shape, pixel) && set.delete(pixel))
          waiting.push(...around(pixel));
    }
  }
}

export function skeletonize(grid, { perLabel = false, prune: factor = 2, ...options } = {}) {
  const classes = classesOf(grid, options).map((kind) => (perLabel || kind === null ? kind : 1));
  const kept = new Set();
  for (const kind of new Set(classes.filter((one) => one !== null))) {
    const mask = Uint8Array.from(classes, (own) => own === kind);
    const [set, [depths, shortest]] = [
      pixelsOf({ data: mask, shape: grid.shape }),
      depthsOf(grid, mask),
    ];
    thin(set, grid.shape, (pixel) => ((2 * depths[pixel]) / shortest) * (1 - 2 ** -17));
    prune(set, grid, (pixel) => factor * depths[pixel]);
    for (const pixel of set) kept.add(pixel);
  }
  if (!perLabel) return Uint8Array.from(classes, (_, pixel) => kept.has(pixel));
  const zero = elementOf(grid.data, 0);
  return arrayLike(
    grid.data,
    valuesOf(grid).map((value, pixel) => (kept.has(pixel) ? value : zero)),
  );
}

/** Each pixel's neighbours of its own value, without the links that close loops among junction pixels. */
function linksOf(grid) {
  const [values, set] = [valuesOf(grid), pixelsOf(grid)];
  const alike = (pixel) =>
    neighborsIn(set, grid.shape, pixel).filter((other) => values[other] === values[pixel]);
  const links = new Map([...set].map((pixel) => [pixel, new Set(alike(pixel))]));
  const trees = new Map(
    [...set].filter((pixel) => links.get(pixel).size > 2).map((pixel) => [pixel, pixel]),
  );
  const pairs = [...trees.keys()].flatMap((a) =>
    alike(a)
      .filter((b) => b > a && trees.has(b))
      .map((b) => [a, b]),
  );
  for (const [a, b] of pairs.sort(
    (one, other) => distanceOf(grid, ...one) - distanceOf(grid, ...other),
  )) {
    const [own, other] = [trees.get(a), trees.get(b)];
    if (own === other)
      for (const [from, to] of [
        [a, b],
        [b, a],
      ])
        links.get(from).delete(to);
    else for (const [pixel, tree] of trees) if (tree === other) trees.set(pixel, own);
  }
  return links;
}

export function branches(grid, { radii } = {}) {
  const links = linksOf(grid);
  const degrees = new Map([...links].map(([pixel, others]) => [pixel, others.size]));
  const paths = [];
  const isInner = (pixel) => degrees.get(pixel) === 2;
  for (const first of [...links.keys()].sort((a, b) => isInner(a) - isInner(b))) {
    while (links.get(first).size > 0) {
      const path = [first];
      do {
        const [next] = links.get(path.at(-1));
        links.get(path.at(-1)).delete(next);
        links.get(next).delete(path.at(-1));
        path.push(next);
      } while (isInner(path.at(-1)) && path.at(-1) !== first);
      paths.push(path);
    }
  }
  const [values, components] = [valuesOf(grid), componentsOf(grid, {})];
  const radiusValues = radii && valuesOf(radii);
  const radiiOf = (pixels) => [...pixels].map((pixel) => Math.fround(Number(radiusValues[pixel])));
  const sum = (numbers) => numbers.reduce((total, one) => total + one, 0);
  const withDegree = (test) => [...degrees.values()].filter(test).length;
  const typeOf = (path) =>
    path[0] === path.at(-1) ? 3 : sum([path[0], path.at(-1)].map((end) => degrees.get(end) > 1));
  let points = 0;
  return {
    count: paths.length,
    label: arrayLike(
      grid.data,
      paths.map(([first]) => values[first]),
    ),
    component: Uint32Array.from(
      paths,
      ([first]) => components.findIndex((own) => own.includes(first)) + 1,
    ),
    from: Uint32Array.from(paths, ([first]) => first),
    to: Uint32Array.from(paths, (path) => path.at(-1)),
    type: Uint8Array.from(paths, typeOf),
    length: Float64Array.from(paths, (path) =>
      sum(path.slice(1).map((pixel, at) => distanceOf(grid, pixel, path[at]))),
    ),
    chord: Float64Array.from(paths, (path) => distanceOf(grid, path[0], path.at(-1))),
    offsets: Uint32Array.from([[], ...paths], (path) => (points += path.length)),
    positions: Float64Array.from(paths.flat().flatMap((pixel) => positionOf(grid.shape, pixel))),
    ...(radii && {
      meanRadius: Float64Array.from(
        paths,
        (path) => sum(radiiOf(new Set(path))) / new Set(path).size,
      ),
      minRadius: Float64Array.from(paths, (path) => Math.min(...radiiOf(path))),
      radii: Float32Array.from(radiiOf(paths.flat())),
    }),
    components: components.length,
    ends: withDegree((degree) => degree === 1),
    junctions: withDegree((degree) => degree > 2),
    isolated: withDegree((degree) => degree === 0),
  };
}

/** Each reachable pixel's least cost and the pixel before it, by relaxing until nothing changes. */
function cheapestFrom(set, grid, source, costAt) {
  const best = new Map([[source, { cost: 0 }]]);
  const waiting = new Set([source]);
  for (const pixel of waiting) {
    waiting.delete(pixel);
    for (const other of neighborsIn(set, grid.shape, pixel)) {
      const cost =
        best.get(pixel).cost +
        (distanceOf(grid, pixel, other) * (costAt(pixel) + costAt(other))) / 2;
      if (cost >= (best.get(other)?.cost ?? Infinity)) continue;
      best.set(other, { cost, before: pixel });
      waiting.add(other);
    }
  }
  return best;
}

/** In float64. Among paths of nearly equal cost it may take another than the engines do. */
export function centerline(grid, { from, to, ...options } = {}) {
  const { shape } = grid;
  const mask = {
    shape,
    spacing: grid.spacing,
    data: Uint8Array.from(classesOf(grid, options), (kind) => kind !== null),
  };
  const largest = componentsOf(mask, {}).reduce((best, own) =>
    own.length > best.length ? own : best,
  );
  const set = from || to ? pixelsOf(mask) : new Set(largest.sort((a, b) => a - b));
  const radii = distanceTransform(mask);
  const leastBy = (pixels, score) =>
    pixels.reduce((best, own) => (score(own) < score(best) - 1e-9 ? own : best));
  const apart = (a, b) =>
    Math.hypot(...stepsOf(grid).map((side, axis) => side * (a[axis] - b[axis])));
  const nearestTo = (marks) => {
    const marked = [...pixelsOf(marks)].map((pixel) => positionOf(shape, pixel));
    const centroid = shape.map(
      (_, axis) => marked.reduce((sum, own) => sum + own[axis], 0) / marked.length,
    );
    return leastBy([...set], (pixel) => apart(positionOf(shape, pixel), centroid));
  };
  const farthestFrom = (pixel) => {
    const ways = cheapestFrom(set, grid, pixel, () => 1);
    return leastBy(
      [...set].filter((own) => ways.has(own)),
      (own) => -ways.get(own).cost,
    );
  };
  const source = from ? nearestTo(from) : farthestFrom(to ? nearestTo(to) : [...set][0]);
  const target = to ? nearestTo(to) : farthestFrom(source);
  const ways = cheapestFrom(set, grid, source, (pixel) => radii[pixel] ** -2);
  let path = [target];
  while (path[0] !== source) path.unshift(ways.get(path[0]).before);
  const isNear = (end) => (pixel) => distanceOf(grid, pixel, end) <= 1.5 * radii[pixel];
  path = path.slice(
    from ? 0 : path.findLastIndex(isNear(source)),
    to ? undefined : path.findIndex(isNear(target)) + 1,
  );
  const smoothed = path.map((_, point) => {
    const reach = Math.min(8, point, path.length - 1 - point);
    const window = path
      .slice(point - reach, point + reach + 1)
      .map((pixel) => positionOf(shape, pixel));
    const weights = window.map((_, at) => Math.exp(-((at - reach) ** 2) / 8));
    const total = weights.reduce((sum, one) => sum + one);
    return shape.map((_, axis) =>
      window.reduce((sum, own, at) => sum + (weights[at] * own[axis]) / total, 0),
    );
  });
  return {
    length: smoothed.slice(1).reduce((sum, own, at) => sum + apart(own, smoothed[at]), 0),
    positions: Float64Array.from(smoothed.flat()),
    radii: Float32Array.from(path, (pixel) => radii[pixel]),
  };
}
