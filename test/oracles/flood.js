// Peaks, floods and shortest ways from their definitions, by going over all cells until nothing changes.
import {
  arrayLike,
  classesOf,
  elementOf,
  isForeground,
  periodicAxes,
  positionOf,
  valuesOf,
} from "./cells.js";
import { distanceTransform } from "./distance.js";
import { label, neighborSteps } from "./label.js";

/** For each cell, its neighbours of the same class, in the C order of the steps. `null` is a wall. */
function graphOf({ shape, spacing }, classes, options) {
  const periodic = periodicAxes(shape, options);
  const steps = neighborSteps(shape.length, options.connectivity).filter(
    (step) => step.some(Boolean) && step.every((move, axis) => !move || shape[axis] > 1),
  );
  return classes.map((kind, cell) => {
    if (kind === null) return [];
    const position = positionOf(shape, cell);
    return steps.flatMap((step) => {
      const to = position.map((at, axis) =>
        periodic[axis] ? (at + step[axis] + shape[axis]) % shape[axis] : at + step[axis],
      );
      if (to.some((at, axis) => at < 0 || at >= shape[axis])) return [];
      const other = to.reduce((index, at, axis) => index * shape[axis] + at);
      const length = Math.hypot(...step.map((move, axis) => move * (spacing?.[axis] ?? 1)));
      return classes[other] === kind ? [{ other, length }] : [];
    });
  });
}

/** `improve(cell, other, length)` tells whether it has changed the cell. */
function untilStable(graph, improve) {
  const cells = [...graph.keys()];
  for (let hasChanged = true; hasChanged; cells.reverse()) {
    hasChanged = false;
    for (const cell of cells) {
      for (const { other, length } of graph[cell])
        hasChanged = improve(cell, other, length) || hasChanged;
    }
  }
}

/** For each cell of a peak, a number that the whole peak has; else 0. */
function peakCells(heights, classes, graph, prominenceAt) {
  const rebuilt = heights.map((height) => height - prominenceAt(height));
  untilStable(graph, (cell, other) => {
    const offer = Math.min(rebuilt[other], heights[cell]);
    return offer > rebuilt[cell] && ((rebuilt[cell] = offer), true);
  });
  const names = classes.map((kind, cell) => (kind === null ? 0 : cell + 1));
  untilStable(graph, (cell, other) => {
    const offer =
      rebuilt[other] > rebuilt[cell]
        ? 0
        : rebuilt[other] === rebuilt[cell]
          ? names[other]
          : Infinity;
    return offer < names[cell] && ((names[cell] = offer), true);
  });
  return names;
}

export function peaks(grid, options) {
  const heights = valuesOf(grid).map(Number);
  const isMasked = options.threshold !== undefined || options.range || options.invert;
  const classes = valuesOf(grid).map((value) =>
    Number.isNaN(value) || (isMasked && !isForeground(value, options)) ? null : 1,
  );
  const data = peakCells(
    heights,
    classes,
    graphOf(grid, classes, options),
    () => options.prominence,
  );
  return label({ data, shape: grid.shape }, { connectivity: options.connectivity });
}

/** The seed of each cell, or -1. */
function flood(relief, isSeed, graph) {
  const levels = relief.map((height, cell) => (isSeed[cell] ? height : undefined));
  untilStable(graph, (cell, other) => {
    if (levels[other] === undefined) return false;
    const offer = levels[other] > relief[cell] ? levels[other] : relief[cell];
    return !(levels[cell] <= offer) && ((levels[cell] = offer), true);
  });
  const steps = isSeed.map((seed) => (seed ? 0 : Infinity));
  untilStable(graph, (cell, other) => {
    const offer =
      levels[other] < levels[cell]
        ? 0
        : levels[other] <= levels[cell]
          ? steps[other] + 1
          : Infinity;
    return offer < steps[cell] && ((steps[cell] = offer), true);
  });
  const isBefore = (a, b) =>
    levels[a] < levels[b] || (levels[a] <= levels[b] && steps[a] < steps[b]);
  const parents = graph.map((neighbors) =>
    neighbors.reduce((best, { other }) => (best < 0 || isBefore(other, best) ? other : best), -1),
  );
  return relief.map((_, cell) => {
    if (levels[cell] === undefined) return -1;
    while (!isSeed[cell]) cell = parents[cell];
    return cell;
  });
}

export function watershed(relief, seeds, options = {}) {
  const heights = valuesOf(relief).map((height) => (options.descending ? -height : height));
  const within = options.within && valuesOf(options.within);
  const classes = heights.map((height, cell) =>
    Number.isNaN(height) || (within && !isForeground(within[cell], {})) ? null : 1,
  );
  const values = valuesOf(seeds);
  const isSeed = values.map((value, cell) => classes[cell] !== null && isForeground(value, {}));
  const roots = flood(heights, isSeed, graphOf(relief, classes, options));
  return arrayLike(
    seeds.data,
    roots.map((root) => (root < 0 ? elementOf(seeds.data, 0) : values[root])),
  );
}

function defaultProminence({ shape, spacing = shape.map(() => 1) }, depth) {
  const sides = spacing.filter((_, axis) => shape[axis] > 1).sort((a, b) => a - b);
  if (sides.length < 3) return 1.01 * (sides.at(-1) ?? 0);
  if (depth < 3.5 * sides[0]) return 1.01 * sides[0];
  return Math.min(Math.max(depth / 8, sides[0] / 2), sides[2] / 2);
}

/** `depths` stands in for the oracle's own distances, where an odd spacing rounds them otherwise. */
export function split(
  grid,
  options = {},
  depths = distanceTransform(grid, { ...options, multiLabel: true }),
) {
  const { prominence, connectivity, periodic, minSize, maxSize, along } = options;
  const heights = along ? valuesOf(along).map(Number) : Array.from(depths, Math.fround);
  const classes = classesOf(grid, options).map((kind, cell) =>
    Number.isNaN(heights[cell]) ? null : kind,
  );
  const inside = heights.filter((_, cell) => classes[cell] !== null);
  const ofRange = along && 0.02 * (Math.max(...inside) - Math.min(...inside));
  const graph = graphOf(grid, classes, options);
  const names = peakCells(
    heights,
    classes,
    graph,
    (depth) => prominence ?? ofRange ?? defaultProminence(grid, depth),
  );
  const roots = flood(
    heights.map((height) => -height),
    names.map(Boolean),
    graph,
  );
  const parts = { data: roots.map((root) => names[root] ?? 0), shape: grid.shape };
  return label(parts, { connectivity, periodic, minSize, maxSize });
}

function lengthsFrom(isSource, graph) {
  const lengths = isSource.map((source) => (source ? 0 : Infinity));
  untilStable(
    graph,
    (cell, other, length) =>
      lengths[other] + length < lengths[cell] && ((lengths[cell] = lengths[other] + length), true),
  );
  return lengths;
}

export function geodesicDistance(grid, options) {
  const classes = valuesOf(grid).map((value) => (isForeground(value, options) ? 1 : null));
  const isSource = valuesOf(options.from).map(
    (value, cell) => classes[cell] !== null && isForeground(value, {}),
  );
  return lengthsFrom(isSource, graphOf(grid, classes, options));
}

export function expandLabelsWithin(labels, options) {
  const values = valuesOf(labels);
  const classes = valuesOf(options.within).map((value) => (isForeground(value, {}) ? 1 : null));
  const graph = graphOf(
    { ...labels, spacing: options.spacing ?? labels.spacing },
    classes,
    options,
  );
  const isLabel = values.map(
    (value, cell) => classes[cell] !== null && isForeground(value, options),
  );
  const nearest = values.map(() => Infinity);
  const grown = [...values];
  for (const one of [...new Set(values.filter((_, cell) => isLabel[cell]))].sort((a, b) =>
    a < b ? -1 : 1,
  )) {
    const lengths = lengthsFrom(
      values.map((value, cell) => isLabel[cell] && value == one),
      graph,
    );
    lengths.forEach((length, cell) => {
      if (length > options.distance * (1 + 1e-9) || !(length < nearest[cell] * (1 - 1e-9))) return;
      nearest[cell] = length;
      if (!isLabel[cell]) grown[cell] = one;
    });
  }
  return arrayLike(labels.data, grown);
}
